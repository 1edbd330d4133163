import { LARGEST_FAMILY_SHOWN, type UmiQc } from '../../core/analysis/qc.js';
import { FLAG, type BamRead } from '../formats/bam.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import { percent, rounded } from '../quality/figures.js';
import { FAMILY_TAGS } from './evidence.js';

const UNCOUNTED = FLAG.unmapped | FLAG.second | FLAG.secondary | FLAG.supplementary | FLAG.duplicate;

export const familySizeOf = (read: BamRead): number => read.countTag(FAMILY_TAGS.reads) ?? 1;

/** Counts the molecules on the targets by the size of their families, from consensus reads. */
export class FamilyStats {
  private readonly targets: IntervalIndex;
  private readonly sizes = Array<number>(LARGEST_FAMILY_SHOWN + 1).fill(0);
  private molecules = 0;
  private fragments = 0;
  private duplexes = 0;

  constructor(
    targets: readonly Interval[],
    private readonly isDuplex: boolean,
  ) {
    this.targets = new IntervalIndex(mergeIntervals(targets));
  }

  add(read: BamRead, chrom: string): void {
    if (read.flags & UNCOUNTED) return;
    const reach = read.flags & FLAG.properPair ? read.insertSize : 0;
    const start = Math.min(read.start, read.end + reach);
    if (!this.targets.overlaps(chrom, start, Math.max(read.end, read.start + reach))) return;
    const size = familySizeOf(read);
    this.molecules++;
    this.fragments += size;
    this.sizes[Math.min(size, LARGEST_FAMILY_SHOWN)]!++;
    if (read.countTag(FAMILY_TAGS.secondStrand) && read.countTag(FAMILY_TAGS.firstStrand)) this.duplexes++;
  }

  figures(): Omit<UmiQc, 'unique_depth'> {
    const { molecules, sizes } = this;
    return {
      molecules,
      mean_family_size: molecules > 0 ? rounded(this.fragments / molecules, 2) : null,
      percent_singletons: percent(sizes[1]!, molecules),
      percent_duplex: this.isDuplex || this.duplexes > 0 ? percent(this.duplexes, molecules) : null,
      family_size_histogram: sizes.slice(0, sizes.findLastIndex((count) => count > 0) + 1),
    };
  }
}
