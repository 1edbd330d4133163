import { sql, type SelectQueryBuilder } from 'kysely';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { keyHash, type MutationRow } from './records.js';

/** The names sort by severity, but for `NOCLASS`. */
export const SEVERITY = sql<string>`nullif(pathogen_class, 'NOCLASS')`;

export const mutationsOf = (
  { db }: Pick<Services, 'db'>,
  databaseId: number,
): SelectQueryBuilder<Tables, 'mutations', MutationRow> =>
  db.selectFrom('mutations').selectAll().where('database_id', '=', databaseId);

export const findByKey = (
  context: Pick<Services, 'db'>,
  databaseId: number,
  cpra: string,
): Promise<MutationRow | undefined> =>
  mutationsOf(context, databaseId).where('key_hash', '=', keyHash(cpra)).executeTakeFirst();

export async function requireMutation(
  context: Pick<Services, 'db'>,
  databaseId: number,
  id: number,
): Promise<MutationRow> {
  const row = await mutationsOf(context, databaseId).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('mutations:notFound.mutation', id);
  return row;
}
