import { sql, type Expression, type ReferenceExpression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import { fold } from './values.js';

interface ListInput<Field extends string> {
  page: number;
  page_size: number;
  ordering?: Field | `-${Field}`;
}

/** True where a `folded` column holds the text, whatever its case. */
export function contains(foldedColumn: string, text: string): Expression<SqlBool> {
  const pattern = `%${fold(text).replace(/[\\%_]/g, '\\$&')}%`;
  return sql<SqlBool>`${sql.ref(foldedColumn)} like ${pattern} escape '\\'`;
}

/** Counts a query and fetches one page of it. `sortBy` maps the API's field names to SQL; ties go newest first. */
export async function fetchPage<DB, TB extends keyof DB, Row, Field extends string>(
  query: SelectQueryBuilder<DB, TB, Row>,
  { page, page_size, ordering }: ListInput<NoInfer<Field> | 'id'>,
  sortBy: Record<Field | 'id', ReferenceExpression<DB, TB> | (keyof Row & string)>,
): Promise<{ count: number; rows: Row[] }> {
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
