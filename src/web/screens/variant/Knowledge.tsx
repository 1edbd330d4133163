import { Box, Link } from '@mui/material';
import type { ReactNode } from 'react';
import type { PanelVerdict, Worksheet } from '../../../core/contract/classification.js';
import { isSupported, type GeneDisease } from '../../../core/contract/gene-diseases.js';
import {
  classSeen,
  noDiseases,
  verdictHeading,
  verdictPairs,
  wordDisease,
} from '../../../core/format/knowledge.js';
import { change } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { Note, Pairs, Section, SmallTable } from '../../components/Section.js';

export function PanelVerdicts({
  sampleId,
  worksheet,
}: {
  sampleId: number;
  worksheet: Worksheet;
}): ReactNode {
  const { t, language } = useLanguage();
  async function accept(verdict: PanelVerdict) {
    const was = classSeen(worksheet);
    const heading = verdictHeading(verdict, language);
    const replaces = !['NOCLASS', verdict.pathogen_class].includes(was.pathogen_class);
    const question = t('acmg:panel.replace', { current: t(`mutations:class.${was.pathogen_class}`) });
    if (replaces && !(await confirm(question, t('acmg:panel.accept'), heading))) return;
    await change(
      () =>
        api.classification.acceptPanel({
          id: sampleId,
          variant_id: worksheet.variant_id,
          verdict: verdict.id,
          was,
        }),
      t('acmg:panel.accepted', { verdict: heading }),
    );
  }
  return worksheet.panel_verdicts.map((verdict) => (
    <Section
      key={verdict.id}
      title={verdictHeading(verdict, language)}
      action={
        <ActionButton size="small" variant="outlined" run={() => accept(verdict)}>
          {t('acmg:panel.accept')}
        </ActionButton>
      }
    >
      <Pairs pairs={verdictPairs(verdict, language)} />
      {verdict.url && (
        <Link href={verdict.url} target="_blank" rel="noreferrer" variant="body2">
          {t('acmg:panel.open')}
        </Link>
      )}
    </Section>
  ));
}

export function Diseases({ diseases }: Pick<Worksheet, 'diseases'>): ReactNode {
  const { t, language } = useLanguage();
  const none = noDiseases(diseases, language);
  const cellsOf = (link: GeneDisease) => {
    const { disease, inheritance, strength, sources } = wordDisease(link, language);
    const color = isSupported(link) ? undefined : 'error.main';
    return [disease, inheritance, <Box sx={{ color, fontWeight: 500 }}>{strength}</Box>, sources];
  };
  return (
    <Section title={t('diseases:heading')}>
      {none ? (
        <Note>{none}</Note>
      ) : (
        <SmallTable
          headings={['disease', 'inheritance', 'strength', 'sources'].map((name) =>
            t(`diseases:column.${name}`),
          )}
          rows={(diseases ?? []).map(cellsOf)}
        />
      )}
    </Section>
  );
}
