import type { Qc, ReadProfile } from '../../core/analysis/qc.js';
import { FLAG, type BamRead } from '../formats/bam.js';
import { IntervalIndex, mergeIntervals, padIntervals, type Interval } from '../intervals.js';
import { medianOf, percent, rounded } from './figures.js';

export type ReadCounts = Pick<
  Qc,
  'total_reads' | 'pf_reads_aligned' | 'percent_duplication' | 'on_target_reads' | 'enrichment_efficiency'
>;

/** Picard's NEAR_DISTANCE. */
const NEAR_BASES = 250;
const MAX_INSERT_SIZE = 2000;
const MAX_CYCLES = 1000;
/** Bases are looked at in each of the first reads, and then in one read of every so many, which stands for them. */
const FULLY_PROFILED_READS = 20_000;
const PROFILE_STEP = 17;
const NO_QUALITY = 255;

const cycleSums = () => ({ quality: new Float64Array(MAX_CYCLES), bases: new Float64Array(MAX_CYCLES) });

function withoutTrailingZeros(counts: Float64Array): number[] {
  return [...counts.subarray(0, counts.findLastIndex((count) => count > 0) + 1)];
}

/** Counts of reads, and their quality, GC content and insert sizes. */
export class ReadStats {
  private readonly targets: IntervalIndex;
  private readonly nearTargets: IntervalIndex;
  private records = 0;
  private reads = 0;
  private aligned = 0;
  private duplicates = 0;
  private onTarget = 0;
  private alignedBases = 0;
  private selectedBases = 0;
  private q30Bases = 0;
  private gcBases = 0;
  private profiledBases = 0;
  private readonly cycles = { R1: cycleSums(), R2: cycleSums() };
  private readonly gcHistogram = new Float64Array(101);
  private readonly insertSizes = new Float64Array(MAX_INSERT_SIZE + 1);

  constructor(targets: readonly Interval[]) {
    this.targets = new IntervalIndex(mergeIntervals(targets));
    this.nearTargets = new IntervalIndex(padIntervals(targets, NEAR_BASES));
  }

  /** A consensus read stands for `copies` of the sequencer's. */
  add(read: BamRead, chrom: string, copies = 1): void {
    const { flags, start, end, insertSize } = read;
    if (flags & (FLAG.secondary | FLAG.supplementary)) return;
    this.reads += copies;
    if (++this.records <= FULLY_PROFILED_READS) this.profileBases(read, 1);
    else if (this.records % PROFILE_STEP === 0) this.profileBases(read, PROFILE_STEP);
    if (flags & (FLAG.unmapped | FLAG.failedFilter)) return;

    this.aligned += copies;
    this.duplicates += copies - 1;
    this.alignedBases += copies * read.alignedBases;
    const isOnTarget = this.targets.overlaps(chrom, start, end);
    if (isOnTarget) this.onTarget += copies;
    if (isOnTarget || this.nearTargets.overlaps(chrom, start, end))
      this.selectedBases += copies * read.alignedBases;
    if (flags & FLAG.duplicate) this.duplicates++;
    else if (flags & FLAG.properPair && insertSize > 0 && insertSize <= MAX_INSERT_SIZE)
      this.insertSizes[insertSize]!++;
  }

  private profileBases(read: BamRead, weight: number): void {
    const { length, flags } = read;
    if (length === 0) return;
    const sums = flags & FLAG.second ? this.cycles.R2 : this.cycles.R1;
    let gc = 0;
    for (let offset = 0; offset < length; offset++) {
      const base = read.letter(offset);
      if (base === 'G' || base === 'C') gc++;
      const quality = read.quality(offset);
      const cycle = flags & FLAG.reverse ? length - 1 - offset : offset;
      if (quality === NO_QUALITY || cycle >= MAX_CYCLES) continue;
      if (quality >= 30) this.q30Bases += weight;
      sums.quality[cycle]! += weight * quality;
      sums.bases[cycle]! += weight;
    }
    this.gcBases += weight * gc;
    this.profiledBases += weight * length;
    this.gcHistogram[Math.round((100 * gc) / length)]! += weight;
  }

  counts(): ReadCounts {
    return {
      total_reads: this.reads,
      pf_reads_aligned: this.aligned,
      percent_duplication: percent(this.duplicates, this.aligned),
      on_target_reads: percent(this.onTarget, this.aligned),
      enrichment_efficiency: percent(this.selectedBases, this.alignedBases),
    };
  }

  profile(): ReadProfile {
    const total = (counts: Float64Array) => counts.reduce((sum, count) => sum + count, 0);
    const meanQualities = ({ quality, bases }: ReturnType<typeof cycleSums>) =>
      withoutTrailingZeros(bases).map((count, cycle) => rounded(quality[cycle]! / count, 1));
    const { R1, R2 } = this.cycles;
    const profiledReads = total(this.gcHistogram);
    return {
      percent_q30: percent(this.q30Bases, total(R1.bases) + total(R2.bases)),
      percent_gc: percent(this.gcBases, this.profiledBases),
      median_insert_size: medianOf(this.insertSizes),
      cycle_quality: { R1: meanQualities(R1), R2: meanQualities(R2) },
      gc_histogram: [...this.gcHistogram].map((reads) => percent(reads, profiledReads) ?? 0),
      insert_size_histogram: withoutTrailingZeros(this.insertSizes),
    };
  }
}
