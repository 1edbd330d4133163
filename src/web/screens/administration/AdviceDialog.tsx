import { Box } from '@mui/material';
import type { ReactNode } from 'react';
import { advice, type Advice } from '../../../core/contract/advice.js';
import { LANGUAGES } from '../../../core/i18n/translate.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm, showDialog } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { openForm } from '../../components/form-dialog.js';
import { Loaded, SmallTable } from '../../components/Section.js';

function edit(row: Advice) {
  return openForm({
    title: row.when,
    fields: LANGUAGES.map((name) => ({
      name,
      label: t(`web:language.${name}`),
      type: 'multiline',
      help: t('admin:advice.help'),
    })),
    initial: row,
    given: { situation: row.situation },
    schema: advice.update.input,
    submit: (input) => api.advice.update(input),
  });
}

async function reset({ situation, when, en, ru }: Advice) {
  if (await confirm(t('admin:advice.sure', { when }), t('admin:advice.reset')))
    await change(() => api.advice.update({ situation, en: null, ru: null, was: { en, ru } }), t('web:done'));
}

function AdviceTable(): ReactNode {
  const { language } = useLanguage();
  const query = useCall(api.advice.list, {}, { isShownInPlace: true });
  const cells = (row: Advice) => [
    row.when,
    <Box sx={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>
      {row[language] || t('admin:advice.nothing')}
    </Box>,
    <Box sx={{ display: 'flex' }}>
      <ActionButton size="small" run={() => edit(row)}>
        {t('web:edit')}
      </ActionButton>
      {row.is_own && (
        <ActionButton size="small" run={() => reset(row)}>
          {t('admin:advice.reset')}
        </ActionButton>
      )}
    </Box>,
  ];
  return (
    <Loaded query={query}>
      {({ results }) => (
        <SmallTable
          headings={[t('admin:advice.when'), t('admin:advice.text'), t('web:actions')]}
          rows={results.map(cells)}
        />
      )}
    </Loaded>
  );
}

export const showAdvice = (): Promise<unknown> => showDialog(t('admin:advice.title'), <AdviceTable />, 'lg');
