import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { billing, Product } from '../../../core/contract/billing.js';
import type { Page } from '../../../core/contract/common.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import type { Services } from '../../platform/services.js';
import { PRODUCT_USAGE } from '../money.js';
import type { TariffRow } from './pricing.js';
import { productView } from './views.js';

export type LedgerRow = Selectable<Tables['ledger']>;
export type ProductRow = Selectable<Tables['products']> & { usage: number };

export const tariffsBySize = (db: Database): Promise<TariffRow[]> =>
  db.selectFrom('tariffs').selectAll().orderBy('max_bytes').execute();

/** A user's prepaid packages. */
export function productsOf(db: Database, userId: number): SelectQueryBuilder<Tables, 'products', ProductRow> {
  return db
    .selectFrom('products')
    .selectAll()
    .select(PRODUCT_USAGE.as('usage'))
    .where('user_id', '=', userId);
}

export async function listProducts(
  context: Pick<Services, 'clock' | 'db'>,
  userId: number,
  input: ParsedInputOf<typeof billing.products>,
): Promise<Page<Product>> {
  let query = productsOf(context.db, userId);
  if (input.search) query = query.where(contains('folded', input.search));
  const { count, rows } = await fetchPage(query, input, {
    id: 'id',
    title: 'folded',
    createdAt: 'created',
    expireAt: 'expires',
  });
  return { count, results: rows.map((row) => productView(context, row)) };
}
