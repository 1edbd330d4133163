import type { ListedGene } from '../../core/contract/gene-lists.js';
import type { GivenGene } from '../formats/gene-list.js';
import type { GeneModel } from './gene-model.js';
import type { Gene } from './transcript.js';

/** By the stable id where there is one, and else by the name. */
export function genesFor(model: GeneModel, { given, hgncId }: GivenGene): Gene[] {
  const byId = hgncId ? model.genesNamed(hgncId) : [];
  return byId.length > 0 ? byId : model.genesNamed(given);
}

function checkSymbol(entry: GivenGene, model: GeneModel | undefined): ListedGene {
  const { given, hgncId } = entry;
  const unresolved = { given, symbol: given, hgnc_id: hgncId, candidates: [] };
  if (!model?.genes.length) return { ...unresolved, status: 'unchecked' };
  const genes = genesFor(model, entry);
  const candidates = [...new Set(genes.map(({ symbol }) => symbol))];
  const [gene] = genes;
  if (!gene) return { ...unresolved, status: 'unknown' };
  if (candidates.length > 1) return { ...unresolved, status: 'ambiguous', candidates };
  const isOutdated = [...gene.previousSymbols, ...gene.synonyms].some(
    (old) => old.toUpperCase() === given.toUpperCase(),
  );
  const status = isOutdated && gene.symbol.toUpperCase() !== given.toUpperCase() ? 'outdated' : 'current';
  return { given, symbol: gene.symbol, hgnc_id: gene.hgncId, status, candidates: [] };
}

/** Each gene once. A name that matches nothing is kept, since a later gene model may have it. */
export function checkSymbols(entries: GivenGene[], model: GeneModel | undefined): ListedGene[] {
  const bySymbol = new Map<string, ListedGene>();
  for (const entry of entries) {
    const checked = checkSymbol(entry, model);
    if (!bySymbol.has(checked.symbol.toUpperCase())) bySymbol.set(checked.symbol.toUpperCase(), checked);
  }
  return [...bySymbol.values()];
}

/** Every symbol under which an annotation, old or new, may have these genes. A symbol that has passed to another gene is left out. */
export function spellingsOf(genes: Gene[], model: GeneModel): string[] {
  return genes.flatMap((gene) => [
    gene.symbol,
    ...gene.previousSymbols.filter((old) => model.genesNamed(old).includes(gene)),
  ]);
}
