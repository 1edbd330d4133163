import { withEdits, withoutEdits, type Edit } from './edits.js';
import type { Haplotype, HaplotypePool } from './haplotypes.js';

/** The haplotypes that best account for a window's reads. */
export interface Explanation {
  /** Two for a diploid window, even if they are the same one. */
  haplotypes: Haplotype[];
  /** The phred-scaled chance that the sample lacks these edits. */
  quality(edits: readonly Edit[]): number;
  /** The same, that it has them on every copy; only for a diploid window. */
  heterozygousQuality?(edits: readonly Edit[]): number;
}

/** Bounds the work in a window where nothing fits, such as a collapsed repeat. */
export const MAX_HAPLOTYPES = 150;

export const carries = ({ priors }: Haplotype, edits: readonly Edit[]): boolean =>
  edits.every(({ key }) => priors.has(key));

/** Adds to the pool each haplotype that is one edit, or one run of them, away from these. Says whether any was new. */
export function addNeighbours(pool: HaplotypePool, haplotypes: readonly Haplotype[]): boolean {
  const known = pool.haplotypes.length;
  // Removals first and without limit: a call's quality is measured against them.
  for (const { edits } of haplotypes) for (const edit of edits) pool.get(withoutEdits(edits, [edit]));
  // A read with several unexplained edits misfits as badly with any one of them added, so those go in together.
  const isNew = ({ key }: Edit) => haplotypes.every(({ priors }) => !priors.has(key));
  for (const run of pool.runs.filter((edits) => edits.filter(isNew).length > 1)) {
    for (const { edits } of haplotypes)
      if (pool.haplotypes.length < MAX_HAPLOTYPES) pool.get(withEdits(edits, run));
  }
  for (const edit of [...haplotypes.flatMap(({ edits }) => edits), ...pool.edits.values()]) {
    for (const { edits, priors } of haplotypes)
      if (!priors.has(edit.key) && pool.haplotypes.length < MAX_HAPLOTYPES)
        pool.get(withEdits(edits, [edit]));
  }
  return pool.haplotypes.length > known;
}

/** The prior cost of those edits of a haplotype that none of the others has. */
export function noveltyPhred({ priors }: Haplotype, others: readonly Haplotype[], extraPhred = 0): number {
  let phred = 0;
  for (const [key, prior] of priors) if (!others.some((other) => other.priors.has(key))) phred += prior;
  return phred > 0 ? phred + extraPhred : 0;
}
