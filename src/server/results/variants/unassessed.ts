import type { Filter } from '../../../core/filter/tree.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { Context } from '../../platform/requests/handler.js';
import { examinedGenes, hasCoverage, unassessedGenes } from '../coverage/examined-genes.js';
import { someOf } from '../genes/symbols.js';
import type { AnalysedSample } from '../published/results.js';

/** Not those that it shuts out. */
async function genesAskedFor(
  context: Pick<Context, 'caller' | 'db' | 'geneLists'>,
  filter: Filter,
): Promise<string[]> {
  if ('clauses' in filter) {
    const names: string[] = [];
    for (const clause of filter.clauses) names.push(...(await genesAskedFor(context, clause)));
    return names;
  }
  if (filter.kind === 'list')
    return (await context.geneLists.named(context, filter)).genes.map(({ symbol }) => symbol);
  if (filter.kind === 'in' && filter.column === 'gene') return filter.values.map(String);
  const isOneGene = filter.kind === 'compare' && filter.column === 'gene' && filter.operator === '=';
  return isOneGene ? [String(filter.value)] : [];
}

/** No variant in a gene that has no reads must not look like a clear gene. */
export async function unassessedWarnings(
  context: Pick<Context, 'caller' | 'config' | 'db' | 'geneLists' | 'storage'>,
  result: AnalysedSample,
  filter: Filter | null,
): Promise<Message[]> {
  const asked = filter && (await examinedGenes(context, result, await genesAskedFor(context, filter)));
  // Without reads, the filter's own warning of a name that is no gene's says all that is known.
  const genes = asked?.genes.filter(({ isUnknown }) => !isUnknown || hasCoverage(result)) ?? [];
  const names =
    genes.length > 0 ? (await unassessedGenes(context, result, genes)).map(({ name }) => name) : [];
  return names.length > 0 ? [{ key: 'signing:unassessedInFilter', params: { genes: someOf(names) } }] : [];
}
