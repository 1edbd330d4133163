import { joinEdits, withEdits, withoutEdits, type Edit } from './edits.js';
import type { Haplotype, HaplotypePool } from './haplotypes.js';
import type { Count } from './origin.js';
import type { Read } from './reads.js';

/** The molecules that speak for one side, each as those of its reads that do. */
export type Witnesses = Read[][];

/** A molecule that cannot tell, such as one that ends inside a repeat, is on neither side. */
export interface Support {
  carriers: Witnesses;
  others: Witnesses;
  /** Molecules that must lack a long duplication, though no read of theirs can show it. */
  unseen: number;
}

/** A read takes a side when that is five times likelier than the other. */
const DECISIVE_PHRED = 7;
const LONG_DUPLICATION = 30;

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
  const support: Support = { carriers: [], others: [], unseen: 0 };
  const edit = joinEdits(pool.reference, edits);
  for (const mates of pool.fragments) {
    const carrying: Read[] = [];
    const other: Read[] = [];
    for (const index of mates) {
      const lead = leastCost(lacking, index) - leastCost(having, index);
      const read = pool.reads[index]!;
      if (lead >= DECISIVE_PHRED) carrying.push(read);
      // A deletion shows at one point and its absence all along it, so only reads over its start are counted.
      else if (lead <= -DECISIVE_PHRED && read.start - read.leftClip <= edit.start) other.push(read);
    }
    if (other.length === 0 && carrying.length > 0) support.carriers.push(carrying);
    if (carrying.length === 0 && other.length > 0) support.others.push(other);
  }
  // Likewise, any read over a duplication's junction shows it, but only one across the whole shows its absence.
  if (
    edit.start === edit.end &&
    edit.bases.length >= LONG_DUPLICATION &&
    pool.reference.text(edit.start, edit.start + edit.bases.length) === edit.bases
  ) {
    const entersIt = (index: number) =>
      pool.reads[index]!.start < edit.start && pool.reads[index]!.end > edit.start;
    support.unseen = Math.max(
      0,
      pool.fragments.filter((mates) => mates.some(entersIt)).length - depthOf(support),
    );
  }
  return support;
}

export const depthOf = ({ carriers, others, unseen }: Support): number =>
  carriers.length + others.length + unseen;

export const fractionOf = (support: Support): number => support.carriers.length / (depthOf(support) || 1);

export const countOf = (support: Support): Count => ({
  carriers: support.carriers.length,
  depth: depthOf(support),
});
