import type { Qc } from '../../core/analysis/qc.js';
import { countBases, mergeIntervals, type Interval } from '../intervals.js';
import { isOnY } from './coverage-plan.js';
import type { Tally } from './depth-tallies.js';
import { medianOf, percent, rounded } from './figures.js';

export type TargetDepthFigures = Pick<
  Qc,
  | 'target_territory'
  | 'mean_dp'
  | 'median_dp'
  | 'dp15'
  | 'dp30'
  | 'dp100'
  | 'percent_at_min_depth'
  | 'uniformity_cov'
  | 'percent_round_uniformity_cov'
  | 'no_covered_nucleotides'
  | 'percent_no_covered_nucleotides'
>;

/** Illumina's uniformity counts the bases above this share of the mean. */
const UNIFORM_SHARE = 0.2;

/** The distribution of depth over all target bases, each counted once. */
export class TargetDepth {
  readonly tallies: Tally[];
  private readonly territory: number;
  /** Bases by depth. Index 0 is filled in at the end, as bases without reads are never seen. */
  private histogram = new Float64Array(1024);

  constructor(targets: readonly Interval[]) {
    this.territory = countBases(targets);
    this.tallies = mergeIntervals(targets).map((target) => ({
      chrom: target.chrom,
      start: target.start,
      end: target.end,
      add: ({ start, end, depth }) =>
        this.count(depth, Math.max(target.start, start) - start, Math.min(target.end, end) - start),
    }));
  }

  private count(depth: Uint32Array, from: number, to: number): void {
    for (let at = from; at < to; at++) {
      const reads = depth[at]!;
      if (reads >= this.histogram.length) {
        const wider = new Float64Array(2 * reads);
        wider.set(this.histogram);
        this.histogram = wider;
      }
      this.histogram[reads]!++;
    }
  }

  figures(minDepth: number): TargetDepthFigures {
    const { histogram, territory } = this;
    const atLeast = (depth: number) => histogram.subarray(depth).reduce((sum, bases) => sum + bases, 0);
    const uncovered = territory - atLeast(1);
    histogram[0] = uncovered;
    const mean = histogram.reduce((sum, bases, depth) => sum + bases * depth, 0) / territory;
    const uniformity = percent(atLeast(Math.floor(UNIFORM_SHARE * mean) + 1), territory);
    return {
      target_territory: territory,
      mean_dp: rounded(mean),
      median_dp: medianOf(histogram),
      dp15: percent(atLeast(15), territory),
      dp30: percent(atLeast(30), territory),
      dp100: percent(atLeast(100), territory),
      percent_at_min_depth: percent(atLeast(Math.ceil(minDepth)), territory),
      uniformity_cov: uniformity,
      percent_round_uniformity_cov: uniformity === null ? null : Math.round(uniformity),
      no_covered_nucleotides: uncovered,
      percent_no_covered_nucleotides: rounded((100 * uncovered) / territory, 6),
    };
  }
}

export type DepthBySex = Record<'withY' | 'withoutY', TargetDepthFigures>;

/** The depth of all the targets, and of those that a woman has. A panel of Y alone has only the first. */
export function depthBySex(targets: readonly Interval[]): {
  tallies: Tally[];
  figures(minDepth: number): DepthBySex;
} {
  const all = new TargetDepth(targets);
  const others = targets.filter((target) => !isOnY(target));
  const hers = others.length > 0 && others.length < targets.length ? new TargetDepth(others) : null;
  return {
    tallies: [...all.tallies, ...(hers?.tallies ?? [])],
    figures: (minDepth) => ({ withY: all.figures(minDepth), withoutY: (hers ?? all).figures(minDepth) }),
  };
}
