import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import { z } from 'zod';
import type { ListedRuleSet } from '../../../core/contract/rule-sets.js';
import { wordListedRuleSet } from '../../../core/format/rule-sets.js';
import { useCall } from '../../app/calls.js';
import { api, client } from '../../app/client.js';
import { showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { saveBlob } from '../../components/download.js';
import { openForm, deletion } from '../../components/form-dialog.js';
import { Loaded, Note, SmallTable } from '../../components/Section.js';

const add = () =>
  openForm({
    title: t('rules:add'),
    fields: [{ name: 'text', label: t('rules:file'), type: 'file', accept: '.json' }],
    schema: z.object({ text: z.file() }),
    submit: async ({ text: file }) => api.ruleSets.create({ name: file.name, text: await file.text() }),
  });

const save = ({ rules, genes }: ListedRuleSet) =>
  saveBlob(
    new Blob([JSON.stringify(rules, null, 2)], { type: 'application/json' }),
    `${genes[0]}.rules.json`,
  );

function RuleSets(): ReactNode {
  const { language } = useLanguage();
  const query = useCall(api.ruleSets.list, {}, { isShownInPlace: true });
  const mayChange = client.session.current?.role === 'admin';
  const cellsOf = (set: ListedRuleSet) => {
    const { id, name } = set;
    const removal = id !== null && mayChange && deletion(name, () => api.ruleSets.remove({ id }));
    return [
      ...Object.values(wordListedRuleSet(set, language)),
      <Box sx={{ display: 'flex' }}>
        <ActionButton size="small" run={() => save(set)}>
          {t('rules:download')}
        </ActionButton>
        {removal && (
          <ActionButton size="small" run={removal.run}>
            {removal.label}
          </ActionButton>
        )}
      </Box>,
    ];
  };
  return (
    <>
      <Note>{t('rules:help')}</Note>
      {mayChange && <ActionButton run={add}>{t('rules:add')}</ActionButton>}
      <Loaded query={query}>
        {({ results }) => (
          <SmallTable
            headings={[
              ...['genes', 'name', 'origin'].map((name) => t(`rules:column.${name}`)),
              t('web:actions'),
            ]}
            rows={results.map(cellsOf)}
          />
        )}
      </Loaded>
    </>
  );
}

export const showRuleSets = (): Promise<unknown> => showDialog(t('rules:title'), <RuleSets />, 'lg');
