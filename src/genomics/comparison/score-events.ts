// Large events against a truth. A panel sees only its targets, so overlap is counted in the compared bases.
import type { Discordance } from '../../core/analysis/validation.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { groupBy } from '../../core/group-by.js';
import type { IntervalIndex } from '../intervals.js';
import { isPassing } from '../quality/call-stats.js';
import type { Compared, Outcome } from './compare.js';
import { areOneEvent, asEvent } from './large-events.js';

/**
 * Gives the outcomes of the symbolic alleles and breakends that touch the regions. One that is spelt out in bases has
 * its outcome among the indels, and may still bear out the other side's.
 */
export function compareEvents(
  sides: Record<Outcome['side'], Compared[]>,
  regions: IntervalIndex,
  byGenotype: boolean,
): Outcome[] {
  const byContig = (variants: Compared[]) =>
    groupBy(
      variants.flatMap((variant) => asEvent(variant) ?? []),
      ({ chrom }) => chrom,
    );
  const others = { truth: byContig(sides.calls), calls: byContig(sides.truth.filter(isPassing)) };

  function reasonOf(variant: Compared, side: Outcome['side']): Discordance['reason'] | null {
    const { chrom, hz } = variant;
    const count = (from: number, to: number) =>
      regions
        .overlapping(chrom, from, to)
        .reduce((sum, { start, end }) => sum + Math.min(end, to) - Math.max(start, from), 0);
    const same = (others[side].get(chrom) ?? []).filter((other) => areOneEvent(variant, other, count));
    const passing = same.filter(isPassing);
    if (passing.length === 0) return same.length > 0 ? 'filtered' : 'absent';
    const agrees = (other: Compared) => !hz || !other.hz || (hz === 'het') === (other.hz === 'het');
    return !byGenotype || passing.some(agrees) ? null : 'genotype';
  }

  const isCompared = (variant: Compared) => {
    const { chrom, pos, end } = variant;
    const touches =
      end && end > pos ? regions.overlaps(chrom, pos, end) : regions.overlaps(chrom, pos - 1, pos);
    return touches && isPassing(variant) && !isSequenceAllele(variant);
  };
  return (['truth', 'calls'] as const).flatMap((side) =>
    sides[side].filter(isCompared).map((variant) => ({ variant, side, reason: reasonOf(variant, side) })),
  );
}
