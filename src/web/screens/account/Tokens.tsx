import { TextField } from '@mui/material';
import type { ReactNode } from 'react';
import { apiTokens } from '../../../core/contract/accounts.js';
import { formatDate } from '../../../core/format/values.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm, showDialog } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { openForm } from '../../components/form-dialog.js';
import { Loaded, Note, Section, SmallTable } from '../../components/Section.js';

async function create() {
  const made = await openForm({
    title: t('web:tokens.add'),
    success: null,
    schema: apiTokens.create.input,
    fields: [
      { name: 'name', label: t('core:field.name') },
      {
        name: 'lifetime_days',
        label: t('web:tokens.lifetime'),
        type: 'number',
        help: t('web:tokens.lifetimeHelp'),
      },
    ],
    submit: (input) => api.apiTokens.create(input),
  });
  if (!made) return;
  await showDialog(
    made.name,
    <TextField
      label="VARYA_TOKEN"
      value={made.token}
      autoFocus
      onFocus={({ target }) => target.select()}
      helperText={t('web:tokens.shownOnce')}
      slotProps={{ htmlInput: { readOnly: true } }}
    />,
  );
}

async function revoke({ id, name }: { id: number; name: string }) {
  if (await confirm(t('web:tokens.revokeOne', { name }), t('web:tokens.revoke')))
    await change(() => api.apiTokens.revoke({ id }), t('web:done'));
}

export function Tokens(): ReactNode {
  const query = useCall(api.apiTokens.list, {}, { isShownInPlace: true });
  return (
    <Section
      title={t('web:tokens.title')}
      action={
        <ActionButton size="small" run={create}>
          {t('web:tokens.add')}
        </ActionButton>
      }
    >
      <Loaded query={query}>
        {({ results }) =>
          results.length === 0 ? (
            <Note>{t('web:tokens.empty')}</Note>
          ) : (
            <SmallTable
              headings={[t('core:field.name'), t('core:field.created'), t('web:expires'), t('web:actions')]}
              rows={results.map((token) => [
                token.name,
                formatDate(token.created),
                formatDate(token.expires),
                <ActionButton size="small" run={() => revoke(token)}>
                  {t('web:tokens.revoke')}
                </ActionButton>,
              ])}
            />
          )
        }
      </Loaded>
    </Section>
  );
}
