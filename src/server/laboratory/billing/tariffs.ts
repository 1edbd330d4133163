import type { Tariff, tariffs } from '../../../core/contract/billing.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation, type Database } from '../../platform/database/open.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Services } from '../../platform/services.js';
import { GB, toKopecks } from '../money.js';
import type { TariffRow } from './pricing.js';
import { tariffView } from './views.js';

function toRow({ name, max_size, price, excess_size_price }: Omit<Tariff, 'id'>): Omit<TariffRow, 'id'> {
  return {
    name,
    max_bytes: Math.round(max_size * GB),
    price_kopecks: toKopecks(price),
    excess_kopecks_per_gb: toKopecks(excess_size_price),
  };
}

function replacementOf(given: Partial<Tariff>): Partial<Tariff> {
  const missing = (['name', 'max_size', 'price'] as const).find((field) => given[field] === undefined);
  if (missing) throw fieldError(missing, 'core:validation.required');
  return { excess_size_price: 0, ...given };
}

function explainClash(error: unknown): never {
  throw isUniqueViolation(error) ? fieldError('max_size', 'server:billing.sameBound') : error;
}

export function createTariff(db: Database, tariff: Omit<Tariff, 'id'>): Promise<TariffRow> {
  return db
    .insertInto('tariffs')
    .values(toRow(tariff))
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch(explainClash);
}

/** With no `was`, it replaces the whole tariff. */
export function editTariff(
  context: Pick<Services, 'db'>,
  { id, was, ...given }: ParsedInputOf<typeof tariffs.update>,
): Promise<TariffRow> {
  return runChange(context, async ({ db }) => {
    const locked = await db
      .updateTable('tariffs')
      .set((eb) => ({ name: eb.ref('name') }))
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirst();
    if (!locked) throw notFound('server:billing.tariffNotFound', id);
    const current = tariffView(locked);
    const edits = was ? given : replacementOf(given);
    return db
      .updateTable('tariffs')
      .set(toRow({ ...current, ...changedFields(current, edits, was) }))
      .where('id', '=', id)
      .returningAll()
      .executeTakeFirstOrThrow()
      .catch(explainClash);
  });
}

export async function removeTariff(db: Database, id: number): Promise<void> {
  const removed = await db.deleteFrom('tariffs').where('id', '=', id).returning('id').executeTakeFirst();
  if (!removed) throw notFound('server:billing.tariffNotFound', id);
}
