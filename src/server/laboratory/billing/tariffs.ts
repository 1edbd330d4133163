import type { Tariff, tariffs } from '../../../core/contract/billing.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { GB, toKopecks, toRoubles } from '../money.js';
import { tariffsBySize } from './account.js';
import type { TariffRow } from './pricing.js';

function tariffView({ id, name, max_bytes, price_kopecks, excess_kopecks_per_gb }: TariffRow): Tariff {
  const max_size = Number((max_bytes / GB).toFixed(8));
  return {
    id,
    name,
    max_size,
    price: toRoubles(price_kopecks),
    excess_size_price: toRoubles(excess_kopecks_per_gb),
  };
}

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

export const tariffRoutes: Handlers<typeof tariffs> = {
  async list({ db }) {
    const results = (await tariffsBySize(db)).map(tariffView);
    return { count: results.length, results };
  },

  create: async ({ db }, tariff) =>
    tariffView(
      await db
        .insertInto('tariffs')
        .values(toRow(tariff))
        .returningAll()
        .executeTakeFirstOrThrow()
        .catch(explainClash),
    ),

  update: (context, { id, was, ...given }) =>
    runChange(context, async ({ db }) => {
      const locked = await db
        .updateTable('tariffs')
        .set((eb) => ({ name: eb.ref('name') }))
        .where('id', '=', id)
        .returningAll()
        .executeTakeFirst();
      if (!locked) throw notFound('server:billing.tariffNotFound', id);
      const current = tariffView(locked);
      const edits = was ? given : replacementOf(given);
      const row = await db
        .updateTable('tariffs')
        .set(toRow({ ...current, ...changedFields(current, edits, was) }))
        .where('id', '=', id)
        .returningAll()
        .executeTakeFirstOrThrow()
        .catch(explainClash);
      return tariffView(row);
    }),

  async remove({ db }, { id }) {
    if (!(await db.deleteFrom('tariffs').where('id', '=', id).returning('id').executeTakeFirst()))
      throw notFound('server:billing.tariffNotFound', id);
    return {};
  },
};
