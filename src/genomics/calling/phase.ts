import type { Finding } from './settle.js';
import type { Witnesses } from './support.js';

/** Findings with the same `first` and `copy` lie on one haplotype. */
export interface Phase {
  /** The leftmost finding of the linked set. */
  first: Finding;
  copy: 1 | 2;
}

/** No molecule of a short-read library is much longer. */
const MAX_LINK_BASES = 1000;
const MAX_NEIGHBOURS = 8;
const MIN_LINKS = 2;
/** Links one way must outnumber those the other way by this much. */
const LINK_MAJORITY = 5;

const moleculesOf = (witnesses: Witnesses) => new Set(witnesses.map(([read]) => read!.fragment));

function shared(first: Set<number>, second: Set<number>): number {
  let count = 0;
  for (const molecule of first) if (second.has(molecule)) count++;
  return count;
}

/**
 * Links findings, given in order of position, through the molecules that cover two of them. Only where there are
 * just two haplotypes does being apart from one change place another; in a mixture, only being together counts.
 */
export function phaseFindings(findings: readonly Finding[], isDiploid: boolean): Map<Finding, Phase> {
  const phases = new Map<Finding, Phase>();
  const near: { finding: Finding; carriers: Set<number>; others: Set<number> }[] = [];
  for (const finding of findings) {
    const carriers = moleculesOf(finding.support.carriers);
    const others = moleculesOf(finding.support.others);
    for (const earlier of near) {
      if (finding.edit.start - earlier.finding.edit.end > MAX_LINK_BASES) break;
      const both = shared(carriers, earlier.carriers);
      const onlyOne = [shared(carriers, earlier.others), shared(others, earlier.carriers)];
      const together = isDiploid ? both + shared(others, earlier.others) : both;
      const apart = onlyOne[0]! + onlyOne[1]!;
      const isTogether = both > 0 && together >= Math.max(MIN_LINKS, LINK_MAJORITY * apart);
      if (!isTogether && !(isDiploid && apart >= Math.max(MIN_LINKS, LINK_MAJORITY * together))) continue;
      const { first, copy } = phases.get(earlier.finding) ?? { first: earlier.finding, copy: 1 };
      phases.set(earlier.finding, { first, copy });
      phases.set(finding, { first, copy: isTogether === (copy === 1) ? 1 : 2 });
      break;
    }
    near.unshift({ finding, carriers, others });
    near.length = Math.min(near.length, MAX_NEIGHBOURS);
  }
  return phases;
}
