import type { Accuracy, Comparison, Discordance } from '../../core/analysis/validation.js';
import { countBases, IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import { rounded } from '../quality/figures.js';
import type { Compared, Outcome } from './compare.js';
import { compareEvents } from './score-events.js';

type Counts = Pick<Accuracy, 'tp' | 'tp_calls' | 'fp' | 'fn'>;

function accuracyOf({ tp, tp_calls, fp, fn }: Counts): Accuracy {
  const recall = tp + fn > 0 ? tp / (tp + fn) : null;
  const precision = tp_calls + fp > 0 ? tp_calls / (tp_calls + fp) : null;
  const harmonic = recall && precision ? (2 * recall * precision) / (recall + precision) : 0;
  const shown = (value: number | null) => (value === null ? null : rounded(value, 6));
  const f_measure = recall === null && precision === null ? null : shown(harmonic);
  return { tp, tp_calls, fp, fn, recall: shown(recall), precision: shown(precision), f_measure };
}

/** Counts the outcomes whose REF bases all lie in the regions. */
export class Score {
  private readonly index: IntervalIndex;
  private readonly counts = {
    snv: { tp: 0, tp_calls: 0, fp: 0, fn: 0 },
    indel: { tp: 0, tp_calls: 0, fp: 0, fn: 0 },
    large: { tp: 0, tp_calls: 0, fp: 0, fn: 0 },
  };
  private readonly discordant: Discordance[] = [];

  constructor(private readonly regions: readonly Interval[]) {
    this.index = new IntervalIndex(mergeIntervals(regions));
  }

  add(outcome: Outcome): void {
    const { chrom, pos, ref, alt } = outcome.variant;
    const [region] = this.index.overlapping(chrom, pos - 1, pos);
    if (region && region.end >= pos - 1 + ref.length)
      this.count(outcome, ref.length === alt.length ? 'snv' : 'indel');
  }

  addEvents(sides: Record<Outcome['side'], Compared[]>, byGenotype: boolean): void {
    for (const outcome of compareEvents(sides, this.index, byGenotype)) this.count(outcome, 'large');
  }

  private count({ side, reason, variant }: Outcome, type: Discordance['type']): void {
    const { chrom, pos, ref, alt, hz, read_depth, ab } = variant;
    const isTruth = side === 'truth';
    this.counts[type][reason ? (isTruth ? 'fn' : 'fp') : isTruth ? 'tp' : 'tp_calls']++;
    if (reason)
      this.discordant.push({
        kind: isTruth ? 'FN' : 'FP',
        type,
        chrom,
        pos,
        ref,
        alt,
        hz,
        read_depth,
        ab,
        reason,
      });
  }

  result(): Omit<Comparison, 'skipped'> {
    const { snv, indel, large } = this.counts;
    const both = (key: keyof Counts) => snv[key] + indel[key];
    return {
      snv: accuracyOf(snv),
      indel: accuracyOf(indel),
      all: accuracyOf({ tp: both('tp'), tp_calls: both('tp_calls'), fp: both('fp'), fn: both('fn') }),
      ...(large.tp + large.fn + large.fp > 0 && { large: accuracyOf(large) }),
      compared_bases: countBases(this.regions),
      discordant: this.discordant,
    };
  }
}
