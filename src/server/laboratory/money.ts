// The API speaks roubles. Everything behind it is whole kopecks.
import { sql } from 'kysely';

export const GB = 1024 ** 3;

export const toKopecks = (roubles: number): number => Math.round(roubles * 100);
export const toRoubles = (kopecks: number): number => kopecks / 100;

/** Of the row of `users` in the query around it. */
export const BALANCE_KOPECKS = sql<number>`(select coalesce(sum(kopecks), 0) from ledger where ledger.user_id = users.id)`;

/** Of the row of `products` in the query around it. */
export const PRODUCT_USAGE = sql<number>`(select coalesce(-sum(units), 0) from ledger where ledger.product_id = products.id)`;
