// Whether two calls are of one large event. Callers seldom agree on its ends.
import { eventTypeOf, LEAST_RECIPROCAL_OVERLAP } from '../../core/findings/event-type.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import type { Allele } from '../../core/variants/variant.js';
import { MIN_EVENT_BASES } from '../breakpoints/breakend.js';

/** For an insertion or a breakend, which has no length to overlap. */
const POINT_REACH = 50;

/** How many bases of a stretch count, 0-based with `end` excluded. */
export type CountBases = (start: number, end: number) => number;
const everyBase: CountBases = (start, end) => Math.max(0, end - start);

/** As a symbolic allele. Undefined for a small variant. */
export function asEvent<Given extends Allele>(allele: Given): Given | undefined {
  if (!isSequenceAllele(allele)) return allele;
  const { pos, ref, alt } = allele;
  if (Math.abs(ref.length - alt.length) < MIN_EVENT_BASES) return undefined;
  return ref.length > alt.length
    ? { ...allele, alt: '<DEL>', end: pos + ref.length - 1 }
    : { ...allele, alt: '<INS>' };
}

const lastOf = ({ pos, end, alt }: Allele) => (eventTypeOf(alt) === 'insertion' ? pos : (end ?? pos));

/** Of one type and on one contig, they share a base or lie at one point. */
export function areNear(a: Allele, b: Allele): boolean {
  if (a.chrom !== b.chrom || eventTypeOf(a.alt) !== eventTypeOf(b.alt)) return false;
  if (lastOf(a) === a.pos || lastOf(b) === b.pos) return Math.abs(a.pos - b.pos) <= POINT_REACH;
  return a.pos < lastOf(b) && b.pos < lastOf(a);
}

export function areOneEvent(a: Allele, b: Allele, count: CountBases = everyBase): boolean {
  if (!areNear(a, b)) return false;
  if (lastOf(a) === a.pos || lastOf(b) === b.pos) return true;
  const shared = count(Math.max(a.pos, b.pos), Math.min(lastOf(a), lastOf(b)));
  const longer = Math.max(count(a.pos, lastOf(a)), count(b.pos, lastOf(b)));
  return shared > 0 && shared >= LEAST_RECIPROCAL_OVERLAP * longer;
}
