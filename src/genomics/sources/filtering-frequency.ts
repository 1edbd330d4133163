import type { AlleleCounts } from './reader.js';

/** The normal deviate of a one-sided 95% bound. */
const Z = 1.644854;

/**
 * The least true frequency that these counts bear out, with 95% confidence under a Poisson distribution (Whiffin et al.
 * 2017), by Byar's approximation. As in gnomAD, a single allele proves nothing.
 */
export function filteringFrequency({ ac, an }: AlleleCounts): number {
  if (ac < 2) return 0;
  const leastCount = ac * (1 - 1 / (9 * ac) - Z / (3 * Math.sqrt(ac))) ** 3;
  return Number((leastCount / an).toPrecision(4));
}
