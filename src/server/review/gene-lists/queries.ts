import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { geneLists, ListedGene } from '../../../core/contract/gene-lists.js';
import { contains, fetchPage, type PageOfRows } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { requireList, visibleLists, type ListRow } from './access.js';

/** A list with the facts of its latest version. */
export type LatestList = ListRow & { genes_count: number; author: string; created: string };

export function listGeneLists(
  context: Pick<Context, 'caller' | 'db'>,
  input: ParsedInputOf<typeof geneLists.list>,
): Promise<PageOfRows<LatestList>> {
  let query = visibleLists(context)
    .innerJoin('gene_list_versions as latest', (join) =>
      join.onRef('latest.list_id', '=', 'gene_lists.id').onRef('latest.version', '=', 'gene_lists.version'),
    )
    .selectAll('gene_lists')
    .select(['genes_count', 'author', 'created']);
  if (input.search) query = query.where(contains('folded', input.search));
  const sortBy = { id: 'id', name: 'folded', genes_count: 'genes_count', updated: 'created' } as const;
  return fetchPage(query, input, sortBy);
}

export const symbolsOf = (genes: ListedGene[]): Set<string> => new Set(genes.map(({ symbol }) => symbol));

export async function listVersions(
  context: Pick<Context, 'caller' | 'db'>,
  { id }: ParsedInputOf<typeof geneLists.versions>,
): Promise<ReplyOf<typeof geneLists.versions>> {
  await requireList(context, id);
  const rows = await context.db
    .selectFrom('gene_list_versions')
    .selectAll()
    .where('list_id', '=', id)
    .orderBy('version')
    .execute();
  let before = new Set<string>();
  const results = rows.map(({ version, created, author, genes_count, genes }) => {
    const earlier = before;
    const later = (before = symbolsOf(fromJson(genes)));
    const added = [...later].filter((symbol) => !earlier.has(symbol));
    return {
      version,
      created,
      author,
      genes_count,
      added,
      removed: [...earlier].filter((symbol) => !later.has(symbol)),
    };
  });
  return { count: results.length, results: results.reverse() };
}
