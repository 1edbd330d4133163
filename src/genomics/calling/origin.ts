import { ONLY_IN_NORMAL, ORIGIN_FILTERS, type SomaticStatus } from '../../core/variants/origin.js';
import type { Call, PairValues } from '../../core/variants/variant.js';
import { binomialAtMost, fisherExact } from './statistics.js';

/** Molecules that have a change, among those that can tell. */
export interface Count {
  carriers: number;
  depth: number;
}

/** An inherited allele is on half of the molecules; bias in capture and alignment may bring it down to this. */
export const LOWEST_INHERITED_FRACTION = 0.4;
/** Under this in a germline sample, and clearly under the last, a change is not on a whole copy. */
export const LOW_FRACTION = 0.25;
/** With it, a normal rules out about one true heterozygote in a thousand at worst. */
const SIGNIFICANCE = 0.01;
/** So many molecules, none of which has the change, are enough too: they miss one heterozygote in 256. */
const MIN_CLEAN_DEPTH = 8;
const INHERITED = { carriers: 3, fraction: 0.2, homozygousFraction: 0.8 };
/** A normal may be this much tumour, and misread so many of its molecules, before its carriers count against a call. */
const TUMOUR_IN_NORMAL = 0.1;
const MISREAD = 0.0005;
/** A normal with more tumour in it, as in a leukaemia, still has far less of the change than the tumour has. */
const TRACE = { fraction: 0.1, shareOfTumour: 0.25 };
/** Losing one copy in 57% of the cells, or replacing it by the other in 40%, moves a half by this much. */
const IMBALANCE = 0.2;

const fractionOf = ({ carriers, depth }: Count) => carriers / (depth || 1);

function rulesOutInheritance(normal: Count): boolean {
  if (normal.carriers === 0) return normal.depth >= MIN_CLEAN_DEPTH;
  return (
    fractionOf(normal) < LOW_FRACTION &&
    binomialAtMost(normal.carriers, normal.depth, LOWEST_INHERITED_FRACTION) < SIGNIFICANCE
  );
}

export const showsInheritance = (normal: Count): boolean =>
  normal.carriers >= INHERITED.carriers &&
  fractionOf(normal) >= INHERITED.fraction &&
  !rulesOutInheritance(normal);

function exceedsContamination(normal: Count, tumour: Count): boolean {
  const allowed = TUMOUR_IN_NORMAL * fractionOf(tumour) + MISREAD;
  return normal.carriers > 1 && 1 - binomialAtMost(normal.carriers - 1, normal.depth, allowed) < SIGNIFICANCE;
}

const sidesOf = ({ carriers, depth }: Count) => [carriers, depth - carriers] as const;

const differ = (tumour: Count, normal: Count) => fisherExact(sidesOf(tumour), sidesOf(normal)) < SIGNIFICANCE;

/** Whatever the genome itself causes, such as a pseudogene's reads, the normal would have too. */
export const isTumoursOwn = (tumour: Count, normal: Count): boolean =>
  normal.carriers === 0 && differ(tumour, normal);

function hasLostCopy(tumour: Count, normal: Count): boolean {
  return (
    fractionOf(normal) < INHERITED.homozygousFraction &&
    Math.abs(fractionOf(tumour) - 0.5) >= IMBALANCE &&
    differ(tumour, normal)
  );
}

export function judgeOrigin(tumour: Count, normal: Count): SomaticStatus {
  if (showsInheritance(normal)) return hasLostCopy(tumour, normal) ? 'loh' : 'germline';
  if (!rulesOutInheritance(normal)) return 'unknown';
  const isTrace = fractionOf(normal) < Math.min(TRACE.fraction, TRACE.shareOfTumour * fractionOf(tumour));
  return isTrace || !exceedsContamination(normal, tumour) ? 'somatic' : 'shared';
}

export function pairValues(tumour: Count, normal: Count): PairValues {
  return {
    somatic_status: judgeOrigin(tumour, normal),
    normal_depth: normal.depth,
    normal_allele_depth: normal.carriers,
    normal_ab: normal.depth > 0 ? Number(fractionOf(normal).toFixed(4)) : null,
  };
}

const FILTER_OF: Record<string, keyof typeof ORIGIN_FILTERS | undefined> = {
  germline: 'germline',
  loh: 'germline',
  shared: 'shared_with_normal',
  unknown: 'unknown_origin',
};

/** In a pair's result only what is somatic passes. */
export function withOriginFilter(call: Call): Call {
  const filter = FILTER_OF[call.somatic_status ?? ''];
  return filter && (call.filter ?? 'PASS') === 'PASS' ? { ...call, filter } : call;
}

export function originFlag(status: string | null | undefined): 'in_normal' | 'normal_not_read' | undefined {
  if (status === 'unknown') return 'normal_not_read';
  return status && status !== 'somatic' ? 'in_normal' : undefined;
}

/** The calls as the tumour alone would give them. Whose it is must never be judged with the help of its supposed normal. */
export function asIfAlone(calls: readonly Call[]): Call[] {
  return calls
    .filter(({ flags }) => !flags?.includes(ONLY_IN_NORMAL))
    .map((call) => (Object.hasOwn(ORIGIN_FILTERS, call.filter ?? '') ? { ...call, filter: 'PASS' } : call));
}
