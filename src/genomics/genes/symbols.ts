import type { Gene } from './transcript.js';

/** A gene as HGNC lists it. */
export interface NamedGene {
  hgncId: string;
  symbol: string;
  ncbiId: string | null;
  ensemblId: string | null;
  previous: string[];
  aliases: string[];
}

/** Gives each gene its current symbol and its missing ids. */
function applyNames(genes: Gene[], names: NamedGene[]): void {
  const byId = new Map<string | null, NamedGene>();
  for (const named of names) for (const old of named.previous) byId.set(old, named);
  for (const named of names)
    for (const id of [named.symbol, named.hgncId, named.ncbiId, named.ensemblId]) if (id) byId.set(id, named);
  for (const gene of genes) {
    const named =
      byId.get(gene.hgncId) ?? byId.get(gene.ncbiId) ?? byId.get(gene.ensemblId) ?? byId.get(gene.symbol);
    if (!named) continue;
    gene.previousSymbols = [gene.symbol, ...named.previous];
    gene.symbol = named.symbol;
    gene.hgncId = named.hgncId;
    gene.ncbiId ??= named.ncbiId;
    gene.ensemblId ??= named.ensemblId;
    gene.synonyms = [...new Set([...gene.synonyms, ...named.aliases])];
  }
}

function indexBy(genes: Gene[], namesOf: (gene: Gene) => (string | null)[]): Map<string, Gene[]> {
  const index = new Map<string, Gene[]>();
  for (const gene of genes) {
    for (const name of namesOf(gene)) {
      if (!name) continue;
      const found = index.get(name.toUpperCase());
      if (!found) index.set(name.toUpperCase(), [gene]);
      else if (!found.includes(gene)) found.push(gene);
    }
  }
  return index;
}

/** RefSeq calls the mitochondrial genes ND1 and COX1 where everyone else says MT-ND1 and MT-CO1. */
const mitochondrialName = ({ chrom, symbol }: Gene) =>
  chrom === 'MT' ? `MT-${symbol.replace(/^COX/, 'CO').replace(/^CYTB/, 'CYB').replace(/^TRN/, 'T')}` : null;

/**
 * Renames `genes` by HGNC's list, and gives the search for a name in any case: a current symbol or an id
 * wins over a previous symbol, and that over an alias.
 */
export function symbolSearch(genes: Gene[], names: NamedGene[]): (name: string) => Gene[] {
  applyNames(genes, names);
  const currentSymbols = new Set(names.map(({ symbol }) => symbol.toUpperCase()));
  let indexes: Map<string, Gene[]>[] | undefined;
  return (name) => {
    indexes ??= [
      indexBy(genes, (gene) => [gene.symbol, gene.hgncId, gene.ensemblId, mitochondrialName(gene)]),
      indexBy(genes, (gene) => gene.previousSymbols),
      indexBy(genes, (gene) => gene.synonyms),
    ];
    const key = name.trim().toUpperCase();
    // A gene that the model lacks must not be taken for another that has its symbol as an alias.
    const searched = currentSymbols.has(key) ? indexes.slice(0, 1) : indexes;
    return searched.find((index) => index.has(key))?.get(key) ?? [];
  };
}
