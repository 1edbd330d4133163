import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { apiTokens, type ApiToken } from '../../../core/contract/accounts.js';
import { TOKEN_ACTIONS } from '../../../core/contract/token-limits.js';
import { formatDate } from '../../../core/format/values.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t } from '../../app/language.js';
import { ActionButton } from '../../components/ActionMenu.js';
import { projectOptions } from '../../components/choices.js';
import { optionsOf, type Option, type Values } from '../../components/fields.js';
import { openForm } from '../../components/form-dialog.js';
import { Loaded, Note, Section, SmallTable } from '../../components/Section.js';
import { showOnce } from '../../components/shown-once.js';

const isLimited = ({ reach }: Values) => reach !== 'full';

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
      {
        name: 'reach',
        label: t('tokens:reach.title'),
        type: 'one',
        options: optionsOf(['full', 'limited'], 'tokens:reach'),
      },
      {
        name: 'actions',
        label: t('tokens:actions'),
        type: 'some',
        options: optionsOf(TOKEN_ACTIONS, 'tokens:action'),
        help: t('tokens:actionsHelp'),
        isShown: isLimited,
      },
      {
        name: 'project_ids',
        label: t('web:menu.projects'),
        type: 'some',
        options: projectOptions,
        help: t('tokens:projectsHelp'),
        isShown: isLimited,
      },
    ],
    initial: { reach: 'full' },
    prepare: ({ project_ids, ...values }) => ({
      ...values,
      ...(Array.isArray(project_ids) && project_ids.length > 0 && { project_ids }),
    }),
    submit: (input) => api.apiTokens.create(input),
  });
  if (made)
    await showOnce(made.name, {
      label: 'VARYA_TOKEN',
      value: made.token,
      helperText: t('web:tokens.shownOnce'),
    });
}

async function revoke({ id, name }: { id: number; name: string }) {
  if (await confirm(t('web:tokens.revokeOne', { name }), t('web:tokens.revoke')))
    await change(() => api.apiTokens.revoke({ id }), t('web:done'));
}

function reachOf({ limits }: ApiToken, projects: Option[]): string {
  if (!limits) return t('tokens:reach.full');
  const actions = limits.actions.map((action) => t(`tokens:action.${action}`)).join(', ');
  const names = limits.project_ids?.map(
    (id) => projects.find(({ value }) => value === id)?.label ?? `#${id}`,
  );
  return `${actions}. ${t('web:menu.projects')}: ${names?.join(', ') ?? t('tokens:everyProject')}`;
}

export function Tokens(): ReactNode {
  const query = useCall(api.apiTokens.list, {}, { isShownInPlace: true });
  const { data: projects = [] } = useQuery({
    queryKey: ['projects', 'options'],
    queryFn: projectOptions,
    enabled: query.data?.results.some(({ limits }) => limits?.project_ids) ?? false,
  });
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
              headings={[
                t('core:field.name'),
                t('tokens:reach.title'),
                t('core:field.created'),
                t('web:expires'),
                t('web:actions'),
              ]}
              rows={results.map((token) => [
                token.name,
                reachOf(token, projects),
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
