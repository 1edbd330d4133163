import { Chip } from '@mui/material';
import type { ReactNode } from 'react';
import { WEBHOOK_EVENTS, webhooks, type Webhook } from '../../../core/contract/webhooks.js';
import { change, useCall } from '../../app/calls.js';
import { api } from '../../app/client.js';
import { confirm } from '../../app/dialogs.js';
import { t, useLanguage } from '../../app/language.js';
import { toast } from '../../app/toast.js';
import { projectOptions } from '../../components/choices.js';
import type { Column } from '../../components/DataTable.js';
import { optionsOf, type Field } from '../../components/fields.js';
import { deletion, openForm } from '../../components/form-dialog.js';
import { useListState } from '../../components/list-state.js';
import { showOnce } from '../../components/shown-once.js';
import { AdminList } from './AdminList.js';
import { Deliveries } from './Deliveries.js';

const fields = (): Field[] => [
  { name: 'name', label: t('core:field.name') },
  { name: 'url', label: t('webhooks:url'), help: t('webhooks:urlHelp') },
  {
    name: 'events',
    label: t('webhooks:events'),
    type: 'some',
    options: optionsOf(WEBHOOK_EVENTS, 'webhooks:event'),
  },
  {
    name: 'project_ids',
    label: t('web:menu.projects'),
    type: 'some',
    options: projectOptions,
    help: t('webhooks:projectsHelp'),
  },
];

const showSecret = ({ name, secret }: { name: string; secret: string }) =>
  showOnce(name, { label: t('webhooks:secret'), value: secret, helperText: t('webhooks:shownOnce') });

async function add() {
  const made = await openForm({
    title: t('webhooks:add'),
    success: null,
    fields: fields(),
    initial: { events: [...WEBHOOK_EVENTS] },
    schema: webhooks.create.input,
    submit: (input) => api.webhooks.create(input),
  });
  if (made) await showSecret(made);
}

const edit = (webhook: Webhook) =>
  openForm({
    title: webhook.name,
    fields: fields(),
    initial: webhook,
    given: { id: webhook.id },
    schema: webhooks.update.input,
    submit: (input) => api.webhooks.update(input),
  });

async function test({ id }: Webhook) {
  const { problem } = await api.webhooks.test({ id });
  if (problem) toast.error(problem);
  else toast.success(t('webhooks:accepted'));
}

async function renewSecret({ id, name }: Webhook) {
  if (await confirm(name, t('webhooks:renew'), t('webhooks:renewHelp')))
    await showSecret(await api.webhooks.renewSecret({ id }));
}

function stateOf({ paused_by, problem }: Webhook): ReactNode {
  if (paused_by) return <Chip color="warning" label={t(`webhooks:paused.${paused_by}`)} />;
  return (
    <Chip color={problem ? 'error' : 'success'} label={t(problem ? 'webhooks:failing' : 'webhooks:active')} />
  );
}

const deliveriesPath = ({ id }: Webhook) => `/administration/webhooks?webhook=${id}`;

const columns = (): Column<Webhook>[] => [
  { field: 'name', label: t('core:field.name'), width: 150, to: deliveriesPath },
  { field: 'url', label: t('webhooks:url') },
  {
    field: 'events',
    label: t('webhooks:events'),
    show: ({ events }) => events.map((event) => t(`webhooks:event.${event}`)).join(', '),
  },
  {
    field: 'project_ids',
    label: t('web:menu.projects'),
    width: 90,
    show: ({ project_ids }) => project_ids.length || t('webhooks:everyProject'),
  },
  { field: 'paused_by', label: t('core:field.status'), width: 230, show: stateOf },
  {
    field: 'waiting_count',
    label: t('webhooks:waiting'),
    width: 100,
    isNumber: true,
    to: (row) => `${deliveriesPath(row)}&status=waiting`,
  },
  { field: 'problem', label: t('webhooks:problem.title') },
];

export function WebhooksScreen(): ReactNode {
  useLanguage();
  const list = useListState();
  const query = useCall(api.webhooks.list, {}, { isShownInPlace: true });
  const opened = query.data?.results.find(({ id }) => String(id) === list.text('webhook'));
  if (opened) return <Deliveries webhook={opened} />;
  return (
    <AdminList
      query={query}
      list={list}
      isWhole
      wraps
      label={t('web:menu.webhooks')}
      empty={t('webhooks:empty')}
      add={{ label: t('webhooks:add'), run: add }}
      columns={columns()}
      actions={(row) => [
        { label: t('web:edit'), run: () => edit(row) },
        { label: t('webhooks:deliveries'), run: () => list.set({ webhook: row.id }) },
        { label: t('webhooks:test'), run: () => test(row) },
        {
          label: t(row.is_paused ? 'webhooks:resume' : 'webhooks:pause'),
          run: () => change(() => api.webhooks.update({ id: row.id, is_paused: !row.is_paused })),
        },
        { label: t('webhooks:renew'), run: () => renewSecret(row) },
        deletion(
          row.name,
          () => api.webhooks.remove({ id: row.id }),
          t('webhooks:deleteHelp', { events: row.waiting_count }),
        ),
      ]}
    />
  );
}
