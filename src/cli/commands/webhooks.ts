import { wasOf } from '../../core/contract/edits.js';
import type { Delivery, Webhook, WebhookEvent } from '../../core/contract/webhooks.js';
import { VaryaError } from '../../core/errors.js';
import { commaList, positive } from '../arguments.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { byName, requireListed, requireProjectIds } from '../find.js';
import { fields } from '../output/fields.js';
import { printDone, printPages, printTable } from '../output/table.js';
import { COLUMNS, list, verb, type Parameter } from '../verb.js';

const CHOICES = [list('--events <events>'), list('--projects <names>')];

interface Choices {
  events?: WebhookEvent[];
  projects?: string[];
}

/** A verb whose first argument names a webhook. */
function onWebhook<Input>(
  parameters: Parameter[],
  run: (connected: Connected, webhook: Webhook, input: Input) => Promise<void>,
) {
  return verb<Input & { webhook: string }>(['<webhook>', ...parameters], async (connected, input) =>
    run(
      connected,
      await requireListed('webhook', input.webhook, () => connected.api.webhooks.list(), byName),
      input,
    ),
  );
}

function printSecret(connected: Connected, made: Webhook & { secret: string }): void {
  connected.print(connected.options.json ? JSON.stringify(made, null, 2) : made.secret);
  connected.say(connected.t('webhooks:shownOnce'));
}

const pausing = (is_paused: boolean) =>
  onWebhook([], async (connected, { id }) =>
    printDone(
      connected,
      await connected.api.webhooks.update({ id, is_paused }),
      connected.t('cli:done.saved'),
    ),
  );

export const verbs = {
  list: verb([COLUMNS], async (connected) => {
    const { api, t } = connected;
    const columns = fields<Webhook>(connected, [
      'id',
      'name',
      'url',
      { key: 'events', label: t('webhooks:events') },
      { key: 'paused_by', label: t('webhooks:paused.title'), words: 'webhooks:paused.' },
      { key: 'waiting_count', label: t('webhooks:waiting') },
      { key: 'problem', label: t('webhooks:problem.title') },
    ]);
    printTable(connected, (await api.webhooks.list()).results, columns);
  }),

  create: verb<Choices & { name: string; url: string }>(
    ['<name>', '<url>', ...CHOICES],
    async (connected, { name, url, events, projects }) => {
      const project_ids = await requireProjectIds(connected, projects);
      printSecret(connected, await connected.api.webhooks.create({ name, url, events, project_ids }));
    },
  ),

  edit: onWebhook<Choices & { name?: string; url?: string }>(
    ['--name <name>', '--url <url>', ...CHOICES],
    async (connected, seen, { name, url, events, projects }) => {
      const edits = { name, url, events, project_ids: await requireProjectIds(connected, projects) };
      const saved = await connected.api.webhooks.update({ ...edits, id: seen.id, was: wasOf(seen, edits) });
      printDone(connected, saved, connected.t('cli:done.saved'));
    },
  ),

  test: onWebhook([], async (connected, { id }) => {
    const answer = await connected.api.webhooks.test({ id });
    if (answer.problem) throw new VaryaError('core:error.verbatim', { text: answer.problem });
    printDone(connected, answer, connected.t('webhooks:accepted'));
  }),

  deliveries: onWebhook<{ waiting?: boolean }>(['--waiting', COLUMNS], (connected, { id }, { waiting }) => {
    const { api, t } = connected;
    const columns = fields<Delivery>(connected, [
      'id',
      'created',
      'type',
      { key: 'sample_id', label: t('cli:field.sample'), value: ({ data }) => data.sample_id },
      { key: 'status', words: 'webhooks:status.' },
      { key: 'attempts', label: t('webhooks:attempts') },
      { key: 'problem', label: t('webhooks:problem.title') },
    ]);
    const status = waiting ? 'waiting' : undefined;
    return printPages(
      connected,
      (page) => api.webhooks.deliveries({ ...page, id, status, ordering: 'id' }),
      columns,
    );
  }),

  resend: onWebhook<{ ids?: number[] }>(
    [{ usage: '--ids <ids>', parse: (text, t) => commaList(text).map((each) => positive(each, t)) }],
    async (connected, { id, is_paused }, { ids }) => {
      const answer = await connected.api.webhooks.resend({ id, delivery_ids: ids });
      printDone(connected, answer, connected.t('commands/webhooks:resend.done', { events: answer.count }));
      if (is_paused) connected.say(connected.t('webhooks:isPaused'));
    },
  ),

  pause: pausing(true),
  resume: pausing(false),

  'renew-secret': onWebhook([], async (connected, { id }) =>
    printSecret(connected, await connected.api.webhooks.renewSecret({ id })),
  ),

  delete: onWebhook([], async (connected, { id, name, waiting_count }) => {
    const { api, t } = connected;
    if (waiting_count > 0)
      await requireConsent(connected, t('webhooks:deleteHelp', { events: waiting_count }));
    await api.webhooks.remove({ id });
    printDone(connected, { id }, t('cli:done.deleted', { name }));
  }),
};
