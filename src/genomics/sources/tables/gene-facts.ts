import type { Gene, GeneIds } from '../../genes/transcript.js';

/** What a source says of one gene, under whichever names the source has for it. */
export interface GeneFacts<Facts> {
  symbol: string | null;
  hgncId?: string | null;
  ncbiId: string | null;
  ensemblId: string | null;
  facts: Facts;
}

export type GeneNames = GeneIds & Pick<Gene, 'previousSymbols'>;

/** Finds a gene's entry by a stable id, and only then by its current or a previous symbol. */
export function factsFinder<Facts>(entries: GeneFacts<Facts>[]): (gene: GeneNames) => Facts | undefined {
  const byName = new Map<string | null, GeneFacts<Facts>>();
  for (const entry of entries)
    for (const name of [entry.symbol, entry.hgncId, entry.ncbiId, entry.ensemblId])
      if (name && !byName.has(name)) byName.set(name, entry);
  const differ = (a: string | null, b: string | null) => a !== null && b !== null && a !== b;
  return (gene) =>
    [gene.hgncId, gene.ncbiId, gene.ensemblId, gene.symbol, ...gene.previousSymbols]
      .map((name) => byName.get(name))
      .find(
        (entry) => entry && !differ(entry.ncbiId, gene.ncbiId) && !differ(entry.hgncId ?? null, gene.hgncId),
      )?.facts;
}
