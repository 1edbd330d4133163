import type { Selectable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { webhooks } from '../../../core/contract/webhooks.js';
import { fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';

export type WebhookRow = Selectable<Tables['webhooks']>;
export type DeliveryRow = Selectable<Tables['webhook_deliveries']>;

type Reader = Pick<Services, 'db'>;

export function listWebhooks({ db }: Reader): Promise<WebhookRow[]> {
  return db.selectFrom('webhooks').selectAll().orderBy('id').execute();
}

export async function requireWebhook({ db }: Reader, id: number): Promise<WebhookRow> {
  const row = await db.selectFrom('webhooks').selectAll().where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('webhooks:notFound', id);
  return row;
}

/** In a transaction: other editors of the webhook wait until it ends. */
export async function lockWebhook({ db }: Reader, id: number): Promise<WebhookRow> {
  await db
    .updateTable('webhooks')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireWebhook({ db }, id);
}

export async function listDeliveries(
  { db }: Reader,
  input: ParsedInputOf<typeof webhooks.deliveries>,
): Promise<PageOfRows<DeliveryRow>> {
  const { id } = await requireWebhook({ db }, input.id);
  let query = db.selectFrom('webhook_deliveries').selectAll().where('webhook_id', '=', id);
  if (input.status) query = query.where('next_attempt', input.status === 'waiting' ? 'is not' : 'is', null);
  return fetchPage(query, input, { id: 'id' });
}
