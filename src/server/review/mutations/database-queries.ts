import { sql, type SelectQueryBuilder } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { mutationDatabases } from '../../../core/contract/mutations.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { contains, fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { visibleDatabases, type DatabaseRow } from './access.js';

export type CountedDatabase = DatabaseRow & { mutations_count: number };

const MUTATIONS_COUNT = sql<number>`(select count(*) from mutations where database_id = mutation_databases.id)`;

export const countedDatabases = (
  context: Scope,
): SelectQueryBuilder<Tables, 'mutation_databases', CountedDatabase> =>
  visibleDatabases(context).selectAll().select(MUTATIONS_COUNT.as('mutations_count'));

export function listDatabases(
  context: Scope,
  input: ParsedInputOf<typeof mutationDatabases.list>,
): Promise<PageOfRows<CountedDatabase>> {
  let query = countedDatabases(context);
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.public !== undefined) query = query.where('is_public', '=', input.public ? 1 : 0);
  const sortBy = { id: 'id', name: 'folded', mutations_count: MUTATIONS_COUNT } as const;
  return fetchPage(query, input, sortBy);
}
