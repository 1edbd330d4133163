import {
  sql,
  type Expression,
  type ReferenceExpression,
  type SelectQueryBuilder,
  type SqlBool,
} from 'kysely';
import type { z } from 'zod';
import type { periodQuery } from '../../../core/contract/common.js';
import { periodRange } from '../../../core/periods.js';
import type { Clock } from '../../../core/sdk/clock.js';
import { DAY_MS } from '../clock.js';
import { fold } from './values.js';

interface ListInput<Field extends string> {
  page: number;
  page_size: number;
  ordering?: Field | `-${Field}`;
}

/** True where the `folded` columns hold every word of the text, in any order and case: names are written both ways round. */
export function contains(foldedColumns: string | string[], text: string): Expression<SqlBool> {
  const columns = [foldedColumns].flat().map((column) => sql.ref(column));
  const searched = sql.join(columns, sql` || ' ' || `);
  const words = fold(text).match(/[^\s,]+/g) ?? [fold(text)];
  const tests = [...new Set(words)].map(
    (word) => sql`(${searched}) like ${`%${word.replace(/[\\%_]/g, '\\$&')}%`} escape '\\'`,
  );
  return sql<SqlBool>`(${sql.join(tests, sql` and `)})`;
}

/** True where a column of moments lies in the period that a list asks for. */
export function within(
  column: string,
  asked: z.output<typeof periodQuery>,
  { clock }: { clock: Clock },
): Expression<SqlBool> {
  const { period, date_from, date_to, utc_offset } = asked;
  const preset = period && periodRange(period, clock.now(), utc_offset);
  const startOf = (date: string) => Date.parse(date) - utc_offset * 60_000;
  const startMs = Math.max(preset?.startMs ?? 0, date_from ? startOf(date_from) : 0);
  const endMs = Math.min(
    preset?.endMs ?? Infinity,
    date_to ? startOf(date_to) + DAY_MS : Infinity,
    Date.UTC(9999, 0),
  );
  const [start, end] = [startMs, Math.max(endMs, 0)].map((ms) =>
    new Date(Math.min(ms, Date.UTC(9999, 0))).toISOString(),
  );
  return sql<SqlBool>`(${sql.ref(column)} >= ${start} and ${sql.ref(column)} < ${end})`;
}

/** Counts a query and fetches one page of it. `sortBy` maps the API's field names to SQL; ties go newest first. */
export async function fetchPage<DB, TB extends keyof DB, Row, Field extends string>(
  query: SelectQueryBuilder<DB, TB, Row>,
  { page, page_size, ordering }: ListInput<NoInfer<Field> | 'id'>,
  sortBy: Record<Field | 'id', ReferenceExpression<DB, TB> | (keyof Row & string)>,
): Promise<PageOfRows<Row>> {
  const counting = query.clearSelect().select(sql<number>`count(*)`.as('count'));
  const [counted] = (await counting.execute()) as { count: number }[];

  const field = (ordering ?? '-id').replace(/^-/, '') as Field;
  const direction = (ordering ?? '-id').startsWith('-') ? 'desc' : 'asc';
  const rows = await query
    .orderBy(sortBy[field], (order) => order[direction]().nullsLast())
    .orderBy(sortBy.id, 'desc')
    .limit(page_size)
    .offset((page - 1) * page_size)
    .execute();
  return { count: counted?.count ?? 0, rows };
}

/** The one item that a view function made of one row. */
export function only<Item>([item]: Item[]): Item {
  if (item === undefined) throw new Error('A row that was just read has no view');
  return item;
}

/** For `in`: PostgreSQL refuses an empty list, and no id is 0. */
export function idsOf<Row>(rows: Row[], idOf: (row: Row) => number | null): number[] {
  return [...new Set([0, ...rows.map((row) => idOf(row) ?? 0)])];
}

export interface PageOfRows<Row> {
  count: number;
  rows: Row[];
}
