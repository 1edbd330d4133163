import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { mutations } from '../../../core/contract/mutations.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import { requireDatabase } from './access.js';
import { mutationsOf, SEVERITY } from './queries.js';
import { keyHash } from './records.js';
import { mutationViews } from './views.js';

export async function listMutations(
  context: Scope,
  input: ParsedInputOf<typeof mutations.list>,
): Promise<ReplyOf<typeof mutations.list>> {
  const database = await requireDatabase(context, input.id);
  let query = mutationsOf(context, database.id);
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.pathogen_class) query = query.where('pathogen_class', 'in', input.pathogen_class);
  if (input.clinical_relevance) query = query.where('clinical_relevance', 'in', input.clinical_relevance);
  const { count, rows } = await fetchPage(query, input, {
    id: 'id',
    gene: 'gene',
    pathogen_class: SEVERITY,
    clinical_relevance: 'clinical_relevance',
    updated: 'updated',
  });
  return { count, results: await mutationViews(context, database, rows) };
}

export async function mutationHistory(
  context: Scope,
  input: ParsedInputOf<typeof mutations.history>,
): Promise<ReplyOf<typeof mutations.history>> {
  await requireDatabase(context, input.id);
  let query = context.db.selectFrom('mutation_events').selectAll().where('database_id', '=', input.id);
  if (input.cpra) query = query.where('key_hash', '=', keyHash(input.cpra));
  const { count, rows } = await fetchPage(query, input, { id: 'id' });
  const results = rows.map(({ id, cpra, action, created, reason, earlier, later, ...row }) => ({
    id,
    cpra,
    action,
    created,
    reason,
    user: row.user_email,
    acting_user: row.acting_user_email,
    before: earlier && fromJson(earlier),
    after: later && fromJson(later),
  }));
  return { count, results };
}
