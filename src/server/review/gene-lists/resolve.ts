// Gene lists and typed symbols, as the symbols that a sample's annotation has.
import type { GeneListUse } from '../../../core/contract/gene-lists.js';
import { InputError } from '../../../core/errors.js';
import { nearest } from '../../../core/filter/nearest.js';
import { leavesOf, mapLeaves, type Filter, type Leaf } from '../../../core/filter/tree.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { GivenGene } from '../../../genomics/formats/gene-list.js';
import { genesFor, spellingsOf } from '../../../genomics/genes/check-symbols.js';
import type { GeneModel } from '../../../genomics/genes/gene-model.js';
import { withSampleAnnotator } from '../../results/annotation/annotators.js';
import { fold } from '../../platform/database/values.js';
import type { SampleRow } from '../../laboratory/samples/access.js';
import type { Services } from '../../platform/services.js';
import { requireVersion, useOf, visibleLists, type ListScope, type ListVersion } from './access.js';

export type ListReader = ListScope & Pick<Services, 'config'>;

const MAX_NAMED = 20;

export const someOf = (names: string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? `, … (${names.length})` : '');

/** The caller's own list of that name, else the public one. */
export async function listNamed(
  scope: ListScope,
  { name, version }: { name: string; version?: number },
): Promise<ListVersion> {
  const callerId = scope.caller?.id;
  const usable = (await visibleLists(scope).selectAll().execute()).filter(
    (list) => list.owner_id === callerId || list.is_public,
  );
  const named = usable.filter(({ folded }) => folded === fold(name));
  const list = named.find(({ owner_id }) => owner_id === callerId) ?? named[0];
  if (list) return requireVersion(scope, list, version);
  const suggestion = nearest(
    name,
    usable.map((each) => each.name),
  );
  throw suggestion
    ? new InputError('review:geneList.misspelt', { name, suggestion })
    : new InputError(scope.caller ? 'review:geneList.unknown' : 'review:geneList.notPublic', { name });
}

/** For a filter that others will run, and so can rest on no one person's list. Undefined if every list in it is public. */
export async function firstPrivateList(
  db: ListScope['db'],
  filter: Filter | null,
): Promise<string | undefined> {
  const lists = await visibleLists({ db }).select('folded').execute();
  const known = new Set(lists.map(({ folded }) => folded));
  const names = leavesOf(filter).flatMap((leaf) => (leaf.kind === 'list' ? leaf.name : []));
  return names.find((name) => !known.has(fold(name)));
}

export const entriesOf = ({ genes }: ListVersion): GivenGene[] =>
  genes.map(({ symbol, hgnc_id }) => ({ given: symbol, hgncId: hgnc_id }));

/** Each entry's spellings. `unknown` are those that match no gene of the model. */
export function symbolsFor(
  entries: GivenGene[],
  model: GeneModel,
): { spellings: string[][]; unknown: string[] } {
  const found = entries.map((entry) => ({
    given: entry.given,
    symbols: spellingsOf(genesFor(model, entry), model),
  }));
  return {
    spellings: found.map(({ given, symbols }) => (symbols.length > 0 ? symbols : [given])),
    unknown:
      model.genes.length > 0
        ? found.filter(({ symbols }) => symbols.length === 0).map(({ given }) => given)
        : [],
  };
}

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
    const list = leaf.kind === 'list' ? await listNamed(reader, leaf) : undefined;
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
