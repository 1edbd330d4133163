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
  /** Beyond doubt, and on less than a whole copy: a clone of blood cells, or a tumour that was given as the normal. */
  minor: Finding[];
  supportFor(edits: readonly Edit[]): Support;
}

const SURE = { phred: 30, carriers: 5 };

/** Calls the window as a germline analysis of the normal would. */
export function settleNormal(
  window: Window,
  reads: SortedReads,
  { reference, noise, model }: Circumstances,
): NormalWindow {
  const pool = new HaplotypePool(window, reference, reads, noise, model);
  const explanation = model === 'diploid' ? explainAsDiploid(pool) : explainAsMixture(pool);
  const findings = findingsOf(explanation, pool, () => false);
  const inherited = findings.filter(({ support }) => showsInheritance(countOf(support)));
  const isSure = ({ quality, support }: Finding) =>
    quality >= SURE.phred && support.carriers.length >= SURE.carriers;
  return {
    inherited,
    minor: findings.filter((finding) => !inherited.includes(finding) && isSure(finding)),
    supportFor: (edits) => supportFor(edits, explanation.haplotypes, pool),
  };
}
