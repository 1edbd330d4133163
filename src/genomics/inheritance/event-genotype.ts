// What a relative has where a sample has a large event.
import type { CoverageRow } from '../../core/analysis/coverage.js';
import { eventTypeOf } from '../../core/findings/event-type.js';
import type { Genotype } from '../../core/variants/inheritance.js';
import type { Allele, Call } from '../../core/variants/variant.js';
import { areNear, areOneEvent } from '../comparison/large-events.js';
import { isPassing } from '../quality/call-stats.js';

/** One copy more or less moves the ratio by 0.5, which must be four standard errors. */
const MAX_RATIO_ERROR = 0.125;
/** Further from 1, the relative may have it in a part of their cells. */
const MAX_RATIO_SHIFT = 0.2;
/** A breakpoint is told by a share of the reads that cross it, so it needs more than a small variant. */
const MIN_BREAKPOINT_DEPTH = 30;

export interface RelativesEvidence {
  events: (Allele & Pick<Call, 'hz' | 'filter'>)[];
  /** Their targets near the event. */
  targets: CoverageRow<'copies'>[];
  /** Their reads at the end where the sample's own reads show it; 0 where breakpoints were not looked for. */
  breakpointDepth: number;
}

function byDepth({ pos, end, alt }: Allele, targets: CoverageRow<'copies'>[]): Genotype | undefined {
  if (!/deletion|duplication/.test(eventTypeOf(alt))) return undefined;
  const inside = targets.flatMap(({ start, end: last, ratio, spread, state }) =>
    start >= pos && last <= (end ?? pos) && state !== 'homologous' && ratio !== null && spread
      ? { ratio, weight: 1 / spread ** 2 }
      : [],
  );
  const weight = inside.reduce((sum, each) => sum + each.weight, 0);
  if (weight < 1 / MAX_RATIO_ERROR ** 2) return undefined;
  const ratio = inside.reduce((sum, each) => sum + each.ratio * each.weight, 0) / weight;
  return Math.abs(ratio - 1) <= MAX_RATIO_SHIFT ? 'ref' : 'unclear';
}

/** `ref` only where their own data would have shown it, since that makes it de novo. */
export function eventGenotype(
  event: Allele,
  { events, targets, breakpointDepth }: RelativesEvidence,
): Genotype {
  const near = events.filter((other) => areNear(event, other));
  const same = near.find((other) => isPassing(other) && areOneEvent(event, other));
  if (same?.hz === 'het' || same?.hz === 'hom' || same?.hz === 'hemi') return same.hz;
  if (near.length > 0) return 'unclear';
  return byDepth(event, targets) ?? (breakpointDepth >= MIN_BREAKPOINT_DEPTH ? 'ref' : 'no_call');
}
