import type { Worksheet } from '../../core/contract/classification.js';
import { classSeen, verdictHeading } from '../../core/format/knowledge.js';
import type { Environment } from '../environment.js';

/** It asks only where there is a choice, or another class to replace. */
export async function acceptPanel(
  environment: Environment,
  sampleId: number,
  worksheet: Worksheet,
): Promise<string | undefined> {
  const { client, t, language, choose } = environment;
  const { panel_verdicts: verdicts, variant_id } = worksheet;
  const was = classSeen(worksheet);
  const replaces = verdicts.some(
    ({ pathogen_class }) => !['NOCLASS', pathogen_class].includes(was.pathogen_class),
  );
  const title = replaces
    ? t('acmg:panel.replace', { current: t(`mutations:class.${was.pathogen_class}`) })
    : t('acmg:panel.which');
  const choices = verdicts.map((value) => ({
    value,
    label: verdictHeading(value, language),
    detail: value.disease,
  }));
  const verdict = verdicts.length === 1 && !replaces ? verdicts[0] : await choose({ title, choices });
  if (!verdict) return undefined;
  await client.api.classification.acceptPanel({ id: sampleId, variant_id, verdict: verdict.id, was });
  return t('acmg:panel.accepted', { verdict: verdictHeading(verdict, language) });
}
