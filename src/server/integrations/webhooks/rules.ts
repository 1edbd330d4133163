import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Webhook, webhooks } from '../../../core/contract/webhooks.js';
import { translate } from '../../../core/i18n/translate.js';
import { requireProjectIds } from '../../laboratory/access/projects.js';
import { seal } from '../../laboratory/external-files/sealed-secret.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { afterCommit, runChange } from '../../platform/database/change.js';
import { definedOnly, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { addressProblem, postEvent } from './post.js';
import { lockWebhook, requireWebhook } from './queries.js';
import { newEventId, newSecret } from './signature.js';
import { webhookView } from './views.js';

/** How long an accepted event can be seen and sent again. One that waits is kept for good. */
const DELIVERED_DAYS = 90;

type WithSecret = ReplyOf<typeof webhooks.create>;

function requireAllowed({ config }: Pick<Services, 'config'>, url: string): void {
  const problem = addressProblem(config, url);
  if (problem) throw fieldError('url', problem.key, problem.params);
}

export async function addWebhook(
  context: Context,
  { name, url, events, project_ids }: ParsedInputOf<typeof webhooks.create>,
): Promise<WithSecret> {
  requireAllowed(context, url);
  const secret = newSecret();
  const row = await context.db
    .insertInto('webhooks')
    .values({
      name,
      url,
      secret: seal(secret, context.config.VARYA_SECRET_KEY!),
      events: toJson(events),
      project_ids: toJson(await requireProjectIds(context, project_ids)),
      created: now(context),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return { ...(await webhookView(context, row)), secret };
}

/** Makes deliveries due now: those that are named, accepted or not, or else all that wait. Gives their number. */
export function resend(context: Context, webhookId: number, deliveryIds?: number[]): Promise<number> {
  return runChange(context, async (context) => {
    await requireWebhook(context, webhookId);
    const all = context.db
      .updateTable('webhook_deliveries')
      .set({ next_attempt: now(context) })
      .where('webhook_id', '=', webhookId);
    const chosen = deliveryIds
      ? all.where('id', 'in', deliveryIds)
      : all.where('next_attempt', 'is not', null);
    const due = new Set((await chosen.returning('id').execute()).map(({ id }) => id));
    const missing = deliveryIds?.find((id) => !due.has(id));
    if (missing) throw fieldError('delivery_ids', 'webhooks:noDelivery', { id: missing });
    afterCommit(context, () => void context.webhooks.sendDue());
    return due.size;
  });
}

export function editWebhook(
  context: Context,
  { id, was, ...edits }: ParsedInputOf<typeof webhooks.update>,
): Promise<Webhook> {
  return runChange(context, async (context) => {
    const current = await webhookView(context, await lockWebhook(context, id));
    const { name, url, events, project_ids, is_paused } = changedFields(current, edits, was);
    if (url) requireAllowed(context, url);
    // A project that has been deleted since it was chosen may stay.
    await requireProjectIds(
      context,
      project_ids?.filter((each) => !current.project_ids.includes(each)) ?? [],
    );
    const pause = is_paused ? ('administrator' as const) : null;
    const changes = definedOnly({
      name: name ?? current.name,
      url,
      events: events && toJson(events),
      project_ids: project_ids && toJson(project_ids),
      paused_by: is_paused === undefined ? undefined : pause,
    });
    await context.db.updateTable('webhooks').set(changes).where('id', '=', id).execute();
    if (url || is_paused === false) await resend(context, id);
    return webhookView(context, await requireWebhook(context, id));
  });
}

export async function renewSecret(context: Context, id: number): Promise<WithSecret> {
  const row = await requireWebhook(context, id);
  const secret = newSecret();
  await context.db
    .updateTable('webhooks')
    .set({ secret: seal(secret, context.config.VARYA_SECRET_KEY!) })
    .where('id', '=', id)
    .execute();
  return { ...(await webhookView(context, row)), secret };
}

export async function removeWebhook(context: Pick<Context, 'db'>, id: number): Promise<void> {
  await requireWebhook(context, id);
  await context.db.deleteFrom('webhooks').where('id', '=', id).execute();
}

/** It is tried once and not kept, and goes to a paused webhook too. */
export async function sendTest(
  context: Context,
  id: number,
  closed: AbortSignal,
): Promise<ReplyOf<typeof webhooks.test>> {
  const webhook = await requireWebhook(context, id);
  const body = JSON.stringify({ type: 'webhook.test', timestamp: now(context), data: { webhook_id: id } });
  const { problem } = await postEvent(context, webhook, { event_id: newEventId(), body }, closed);
  return { ok: !problem, problem: problem && translate(context.language, problem) };
}

export async function forgetOldDeliveries(services: Pick<Services, 'clock' | 'db'>): Promise<void> {
  await services.db
    .deleteFrom('webhook_deliveries')
    .where('next_attempt', 'is', null)
    .where('delivered', '<', now(services, -DELIVERED_DAYS * DAY_MS))
    .execute();
}
