import type { Circumstances } from './call-filters.js';
import { explainAsDiploid } from './diploid.js';
import type { Edit } from './edits.js';
import { HaplotypePool } from './haplotypes.js';
import { explainAsMixture } from './mixture.js';
import { showsInheritance } from './origin.js';
import type { SortedReads } from './reads.js';
import { findingsOf, type Finding } from './settle.js';
import { countOf, supportFor, type Support } from './support.js';
import type { Window } from './windows.js';

/** A matched normal's reads over one of its tumour's windows. */
export interface NormalWindow {
  inherited: Finding[];
  supportFor(edits: readonly Edit[]): Support;
}

/** Calls the window as a germline analysis of the normal would. */
export function settleNormal(
  window: Window,
  reads: SortedReads,
  { reference, noise, model }: Circumstances,
): NormalWindow {
  const pool = new HaplotypePool(window, reference, reads, noise);
  const explanation = model === 'diploid' ? explainAsDiploid(pool) : explainAsMixture(pool);
  return {
    inherited: findingsOf(explanation, pool, () => false).filter(({ support }) =>
      showsInheritance(countOf(support)),
    ),
    supportFor: (edits) => supportFor(edits, explanation.haplotypes, pool),
  };
}
