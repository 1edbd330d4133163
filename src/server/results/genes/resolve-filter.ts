// A filter's gene lists and typed symbols, as the symbols that a sample's annotation has.
import type { GeneListUse } from '../../../core/contract/gene-lists.js';
import { leavesOf, mapLeaves, type Filter, type Leaf } from '../../../core/filter/tree.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { GivenGene } from '../../../genomics/formats/gene-list.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { useOf, type ListScope } from '../../laboratory/panels/gene-list-source.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from './annotators.js';
import { entriesOf, someOf, symbolsFor } from './symbols.js';

export type ListReader = ListScope & Pick<Services, 'config' | 'geneLists' | 'storage'>;

function typedGenes(leaf: Leaf): GivenGene[] | undefined {
  if (leaf.kind === 'is' || leaf.column !== 'gene') return undefined;
  const isEquality = leaf.kind === 'compare' && leaf.operator.endsWith('=');
  const values = leaf.kind === 'in' ? leaf.values : isEquality ? [leaf.value] : undefined;
  return values?.map((value) => ({ given: String(value), hgncId: null }));
}

export async function resolveGenes(
  reader: ListReader,
  sample: SampleRow,
  filter: Filter | null,
): Promise<{ filter: Filter | null; lists: GeneListUse[]; warnings: Message[] }> {
  const named = new Map<Leaf, GivenGene[]>();
  const lists = new Map<string, GeneListUse>();
  for (const leaf of leavesOf(filter)) {
    const list = leaf.kind === 'list' ? await reader.geneLists.named(reader, leaf) : undefined;
    if (list) lists.set(`${list.id}:${list.version}`, useOf(list));
    const entries = list ? entriesOf(list) : typedGenes(leaf);
    if (entries) named.set(leaf, entries);
  }
  if (!filter || named.size === 0) return { filter, lists: [], warnings: [] };

  const model = await withSampleAnnotator(reader, sample, async ({ genes }) => genes);
  const unmatched = new Set<string>();
  const resolved = mapLeaves(filter, (leaf) => {
    const entries = named.get(leaf);
    if (!entries) return leaf;
    const { spellings, unknown } = symbolsFor(entries, model);
    for (const name of unknown) unmatched.add(name);
    const within = 'within' in leaf ? leaf.within : undefined;
    const clause: Filter = { kind: 'in', column: 'gene', values: spellings.flat(), within };
    return leaf.kind === 'compare' && leaf.operator === '!=' ? { kind: 'not', clause } : clause;
  });
  const warnings: Message[] =
    unmatched.size > 0
      ? [{ key: 'review:geneList.unmatched', params: { genes: someOf([...unmatched]) } }]
      : [];
  return { filter: resolved, lists: [...lists.values()], warnings };
}
