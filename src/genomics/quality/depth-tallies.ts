import type { DepthFigures } from '../../core/analysis/coverage.js';
import type { Interval } from '../intervals.js';
import type { DepthBlock } from './depth.js';
import { percent, rounded } from './figures.js';

/** Keeps count of the depth in its own interval. It is given the blocks that overlap it, from left to right. */
export interface Tally extends Interval {
  add(block: DepthBlock): void;
}

/** The figures of one target or exon. */
export class RegionTally implements Tally {
  readonly chrom: string;
  readonly start: number;
  readonly end: number;
  private seen = 0;
  private sum = 0;
  private lowest = Infinity;
  private highest = 0;
  private at15 = 0;
  private at30 = 0;
  private at100 = 0;
  private atMinDepth = 0;

  constructor(
    { chrom, start, end }: Interval,
    private readonly minDepth: number,
  ) {
    this.chrom = chrom;
    this.start = start;
    this.end = end;
  }

  add({ start, end, depth }: DepthBlock): void {
    const from = Math.max(this.start, start) - start;
    const to = Math.min(this.end, end) - start;
    for (let at = from; at < to; at++) {
      const reads = depth[at]!;
      this.sum += reads;
      if (reads < this.lowest) this.lowest = reads;
      if (reads > this.highest) this.highest = reads;
      if (reads >= 15) this.at15++;
      if (reads >= 30) this.at30++;
      if (reads >= 100) this.at100++;
      if (reads >= this.minDepth) this.atMinDepth++;
    }
    this.seen += to - from;
  }

  /** Of tallies that do not overlap, taken together. */
  static figures(tallies: readonly RegionTally[]): DepthFigures {
    const total = (value: (tally: RegionTally) => number) =>
      tallies.reduce((sum, tally) => sum + value(tally), 0);
    const bases = total(({ start, end }) => end - start);
    const share = (count: (tally: RegionTally) => number) => percent(total(count), bases) ?? 0;
    const isAllSeen = total(({ seen }) => seen) === bases;
    return {
      bases,
      mean_dp: rounded(total(({ sum }) => sum) / bases),
      min_dp: isAllSeen ? tallies.reduce((least, { lowest }) => Math.min(least, lowest), Infinity) : 0,
      max_dp: tallies.reduce((most, { highest }) => Math.max(most, highest), 0),
      dp15: share(({ at15 }) => at15),
      dp30: share(({ at30 }) => at30),
      dp100: share(({ at100 }) => at100),
      percent_at_min_depth: share(({ atMinDepth }) => atMinDepth),
    };
  }
}

/** Bases in a row that fall short. */
export interface Shortfall extends Interval {
  depthSum: number;
  lowest: number;
  /** The bases that would have been deep enough with the ambiguously mapped reads. */
  ambiguousBases: number;
  foundBy: ShortfallTally;
}

/** Finds the runs of bases under a depth. */
export class ShortfallTally implements Tally {
  readonly chrom: string;
  readonly start: number;
  readonly end: number;
  private readonly runs: Shortfall[] = [];
  private next: number;

  constructor(
    { chrom, start, end }: Interval,
    private readonly minDepth: number,
  ) {
    this.chrom = chrom;
    this.start = start;
    this.end = end;
    this.next = start;
  }

  add({ start, end, depth, ambiguous }: DepthBlock): void {
    const from = Math.max(this.start, start);
    const to = Math.min(this.end, end);
    this.passUnread(from);
    for (let position = from; position < to; position++) {
      const reads = depth[position - start]!;
      if (reads >= this.minDepth) continue;
      const run = this.extend(position, position + 1, reads);
      if (reads + ambiguous[position - start]! >= this.minDepth && ambiguous[position - start]! > reads)
        run.ambiguousBases++;
    }
    this.next = to;
  }

  /** Once every block has been added. */
  shortfalls(): Shortfall[] {
    this.passUnread(this.end);
    return this.runs;
  }

  private passUnread(upTo: number): void {
    if (upTo > this.next) this.extend(this.next, upTo, 0);
    this.next = upTo;
  }

  private extend(start: number, end: number, reads: number): Shortfall {
    let run = this.runs.at(-1);
    if (run?.end !== start)
      this.runs.push(
        (run = {
          chrom: this.chrom,
          start,
          end,
          depthSum: 0,
          lowest: reads,
          ambiguousBases: 0,
          foundBy: this,
        }),
      );
    run.end = end;
    run.depthSum += reads;
    run.lowest = Math.min(run.lowest, reads);
    return run;
  }
}
