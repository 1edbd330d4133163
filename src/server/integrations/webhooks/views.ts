import type { Delivery, Webhook } from '../../../core/contract/webhooks.js';
import type { Language } from '../../../core/i18n/languages.js';
import { translate } from '../../../core/i18n/translate.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';
import type { DeliveryRow, WebhookRow } from './queries.js';

const problemText = (problem: DeliveryRow['problem'] | undefined, language: Language) =>
  problem ? translate(language, fromJson(problem)) : null;

export async function webhookView(
  { db, language }: Pick<Context, 'db' | 'language'>,
  { id, name, url, events, project_ids, paused_by, created }: WebhookRow,
): Promise<Webhook> {
  const waiting = db
    .selectFrom('webhook_deliveries')
    .where('webhook_id', '=', id)
    .where('next_attempt', 'is not', null);
  const { count } = await waiting
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  const failed = await waiting
    .select('problem')
    .where('problem', 'is not', null)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  return {
    id,
    name,
    url,
    events: fromJson(events),
    project_ids: fromJson(project_ids),
    is_paused: paused_by !== null,
    paused_by,
    waiting_count: count,
    problem: problemText(failed?.problem, language),
    created,
  };
}

export function deliveryView({ body, problem, ...row }: DeliveryRow, language: Language): Delivery {
  const { type, data } = fromJson(body);
  const status = row.next_attempt === null ? 'delivered' : 'waiting';
  return { ...row, type, data, status, problem: problemText(problem, language) };
}
