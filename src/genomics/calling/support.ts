import { withEdits, withoutEdits, type Edit } from './edits.js';
import type { Haplotype, HaplotypePool } from './haplotypes.js';
import type { Read } from './reads.js';

/** The molecules that speak for one side, each as those of its reads that do. */
export type Witnesses = Read[][];

/** A molecule that cannot tell, such as one that ends inside a repeat, is on neither side. */
export interface Support {
  carriers: Witnesses;
  others: Witnesses;
}

/** A read takes a side when that is five times likelier than the other. */
const DECISIVE_PHRED = 7;

/** Compares each read with the sample's haplotypes as they would be with the edits, and without them. */
export function supportFor(
  edits: readonly Edit[],
  haplotypes: readonly Haplotype[],
  pool: HaplotypePool,
): Support {
  const having = haplotypes.map((haplotype) =>
    pool.get(withEdits(withoutEdits(haplotype.edits, edits), edits)),
  );
  const lacking = haplotypes.map((haplotype) => pool.get(withoutEdits(haplotype.edits, edits)));
  const leastCost = (set: Haplotype[], index: number) =>
    set.reduce((least, haplotype) => Math.min(least, pool.penalty(haplotype, index)), Infinity);
  const support: Support = { carriers: [], others: [] };
  for (const mates of pool.fragments) {
    const [carrying, other]: [Read[], Read[]] = [[], []];
    for (const index of mates) {
      const lead = leastCost(lacking, index) - leastCost(having, index);
      if (Math.abs(lead) >= DECISIVE_PHRED) (lead > 0 ? carrying : other).push(pool.reads[index]!);
    }
    if (other.length === 0 && carrying.length > 0) support.carriers.push(carrying);
    if (carrying.length === 0 && other.length > 0) support.others.push(other);
  }
  return support;
}

export const depthOf = ({ carriers, others }: Support): number => carriers.length + others.length;

export const fractionOf = (support: Support): number => support.carriers.length / (depthOf(support) || 1);
