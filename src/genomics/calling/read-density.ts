import type { BamRead } from '../formats/bam.js';
import type { Span } from './sequence.js';

const BIN_BITS = 7;
/** Parts of a name's hash by which molecules are drawn. */
const LOTS = 1 << 16;

/** How many reads start along a contig, in bins of about a read's length. */
export class ReadDensity {
  private readonly counts = new Map<number, number>();

  static of(reads: readonly Span[]): ReadDensity {
    const density = new ReadDensity();
    for (const { start } of reads) density.add(start);
    return density;
  }

  add(start: number): void {
    const bin = start >> BIN_BITS;
    this.counts.set(bin, (this.counts.get(bin) ?? 0) + 1);
  }

  private binsOver({ start, end }: Span): number[] {
    const first = start >> BIN_BITS;
    return Array.from({ length: ((end - 1) >> BIN_BITS) - first + 1 }, (_, at) => first + at);
  }

  readsIn(span: Span): number {
    return this.binsOver(span).reduce((sum, bin) => sum + (this.counts.get(bin) ?? 0), 0);
  }

  /**
   * A test that keeps about `limit` of the spans' reads. Only the deepest bins lose any, so a thin place beside a deep one
   * stays whole. Reads are drawn by their names, which know nothing of their bases and which mates share.
   */
  thinning(spans: readonly Span[], limit: number): (read: BamRead) => boolean {
    const bins = new Set(spans.flatMap((span) => this.binsOver(span)));
    const counts = [...bins].map((bin) => this.counts.get(bin) ?? 0).sort((a, b) => a - b);
    let room = limit;
    let quota = Infinity;
    for (const [at, count] of counts.entries()) {
      const evenShare = room / (counts.length - at);
      if (count > evenShare) {
        quota = evenShare;
        break;
      }
      room -= count;
    }
    return (read) => {
      const count = this.counts.get(read.start >> BIN_BITS) ?? 0;
      return count <= quota || (read.fragment & (LOTS - 1)) < (LOTS * quota) / count;
    };
  }
}
