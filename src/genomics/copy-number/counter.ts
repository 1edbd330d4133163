// Counts each fragment once, in the bin that it overlaps most, so that neighbouring bins share no chance.
import { BamRead, FLAG } from '../formats/bam.js';
import { IntervalIndex, type Interval } from '../intervals.js';
import type { Bin } from './bins.js';

const UNCOUNTED = FLAG.unmapped | FLAG.secondary | FLAG.supplementary | FLAG.failedFilter | FLAG.duplicate;
const LEAST_MAPPING_QUALITY = 20;
/** A longer pair spans an event, and only its reads themselves were there. */
const MAX_FRAGMENT_BASES = 1000;
/** From this share of reads that fit elsewhere too, a bin's count may be another gene's. */
const AMBIGUOUS_SHARE = 0.3;
const FEWEST_AMBIGUOUS = 10;

export class FragmentCounter {
  readonly counts: Uint32Array;
  private readonly ambiguous: Uint32Array;
  private readonly index: IntervalIndex<Interval & { at: number }>;

  constructor(private readonly bins: Bin[]) {
    this.counts = new Uint32Array(bins.length);
    this.ambiguous = new Uint32Array(bins.length);
    this.index = new IntervalIndex(bins.map(({ chrom, start, end }, at) => ({ chrom, start, end, at })));
  }

  add(read: BamRead, chrom: string): void {
    if (read.flags & UNCOUNTED) return;
    const length = read.insertSize;
    const isWholePair = length !== 0 && Math.abs(length) <= MAX_FRAGMENT_BASES;
    // The leftmost read stands for its pair.
    if (isWholePair && length < 0) return;
    const { start } = read;
    const end = isWholePair ? start + length : read.end;
    let best = -1;
    let bestFit = 0;
    for (const bin of this.index.overlapping(chrom, start, end)) {
      // Of two amplicons that both hold it, the shorter is its own.
      const fit = Math.min(end, bin.end) - Math.max(start, bin.start) + 1 / (1 + bin.end - bin.start);
      if (fit <= bestFit) continue;
      best = bin.at;
      bestFit = fit;
    }
    if (best >= 0) (read.mappingQuality >= LEAST_MAPPING_QUALITY ? this.counts : this.ambiguous)[best]!++;
  }

  /** The bins, with those marked whose reads fit elsewhere too. */
  markedBins(): Bin[] {
    return this.bins.map((bin, at) => {
      const ambiguous = this.ambiguous[at]!;
      const isAmbiguous =
        ambiguous >= FEWEST_AMBIGUOUS && ambiguous >= AMBIGUOUS_SHARE * (ambiguous + this.counts[at]!);
      return isAmbiguous ? { ...bin, isHomologous: true } : bin;
    });
  }
}
