import { CIGAR, FLAG, isAligned, type BamRead } from '../formats/bam.js';

/** Picard's limits for hybrid selection. */
export const MIN_MAPPING_QUALITY = 20;
export const MIN_BASE_QUALITY = 20;

/** The finished depth of a stretch of bases. The arrays are reused once the receiver returns. */
export interface DepthBlock {
  chrom: string;
  /** 0-based, with `end` excluded. Index 0 of the arrays is `start`. */
  start: number;
  end: number;
  depth: Uint32Array;
  /** What reads under the mapping quality would have added. */
  ambiguous: Uint32Array;
}

const UNCOUNTED = FLAG.unmapped | FLAG.secondary | FLAG.supplementary | FLAG.failedFilter | FLAG.duplicate;
const BLOCK_BASES = 1 << 15;
/** By a base's quality. A test in its place would be a branch that no processor can predict. */
const COUNTS_AS = Uint8Array.from({ length: 256 }, (_, quality) => Number(quality >= MIN_BASE_QUALITY));

/** Tells where a read stops repeating its mate, so that a molecule counts once where its two reads overlap. */
class MateOverlaps {
  /** Read name → where the leftmost mate ends. */
  private readonly ends = new Map<string, number>();
  private furthest = 0;

  firstNewBase(read: BamRead): number {
    const { flags, start, end, mateStart } = read;
    if (!(flags & FLAG.paired) || flags & FLAG.mateUnmapped || read.mateContig !== read.contig) return start;
    if (mateStart >= end || (mateStart < start && this.furthest <= start)) return start;
    const name = read.name();
    const mateEnd = this.ends.get(name);
    if (mateEnd !== undefined) {
      this.ends.delete(name);
      return Math.max(start, mateEnd);
    }
    if (mateStart >= start) {
      this.ends.set(name, end);
      this.furthest = Math.max(this.furthest, end);
    }
    return start;
  }

  /** Drops the reads whose mates were filtered out and will never come. */
  forgetBefore(position: number): void {
    for (const [name, end] of this.ends) if (end <= position) this.ends.delete(name);
    if (this.ends.size === 0) this.furthest = 0;
  }
}

/**
 * Turns reads in coordinate order into depth, holding only the bases that later reads can still reach. It counts
 * as `samtools depth -J -s -q 20 -Q 20 -G SUPPLEMENTARY` does: a deleted base is covered, since the read shows what is there.
 * Bases that are in no block have no reads.
 */
export class DepthCounter {
  private depth = new Uint32Array(2 * BLOCK_BASES);
  private ambiguous = new Uint32Array(2 * BLOCK_BASES);
  private chrom = '';
  private start = 0;
  private end = 0;
  private readonly overlaps = new MateOverlaps();

  constructor(
    private readonly onBlock: (block: DepthBlock) => void,
    /** Told of each well-mapped read, with the first position at which it is not a repeat of its mate. */
    private readonly onCounted: (read: BamRead, chrom: string, from: number) => void,
  ) {}

  add(read: BamRead, chrom: string): void {
    if (read.flags & UNCOUNTED || read.length === 0) return;
    if (chrom !== this.chrom || read.start > this.end) {
      this.finish();
      this.chrom = chrom;
      this.start = this.end = read.start;
    } else if (read.start - this.start >= BLOCK_BASES) this.release(read.start);
    if (read.start < this.start) throw new Error('The reads are not sorted by position');
    this.reach(read.end);

    if (read.mappingQuality < MIN_MAPPING_QUALITY) return this.count(read, read.start, this.ambiguous);
    const from = this.overlaps.firstNewBase(read);
    this.count(read, from, this.depth);
    this.onCounted(read, chrom, from);
  }

  finish(): void {
    if (this.end > this.start) this.release(this.end);
  }

  private count(read: BamRead, from: number, counts: Uint32Array): void {
    const { bytes } = read;
    const first = from - this.start;
    let at = read.start - this.start;
    let qualityAt = read.qualitiesAt;
    for (let index = 0; index < read.operationCount; index++) {
      const operation = read.operation(index);
      const length = read.operationLength(index);
      const end = at + length;
      if (isAligned(operation)) {
        const shift = qualityAt - at;
        for (let base = Math.max(at, first); base < end; base++)
          counts[base]! += COUNTS_AS[bytes[base + shift]!]!;
        at = end;
        qualityAt += length;
      } else if (operation === CIGAR.deletion) {
        if (bytes[qualityAt]! >= MIN_BASE_QUALITY)
          for (let base = Math.max(at, first); base < end; base++) counts[base]!++;
        at = end;
      } else if (operation === CIGAR.skip) at = end;
      else if (operation === CIGAR.insertion || operation === CIGAR.softClip) qualityAt += length;
    }
  }

  private reach(end: number): void {
    if (end <= this.end) return;
    this.end = end;
    if (end - this.start <= this.depth.length) return;
    const widened = (counts: Uint32Array) => {
      const wider = new Uint32Array(2 * (end - this.start));
      wider.set(counts);
      return wider;
    };
    this.depth = widened(this.depth);
    this.ambiguous = widened(this.ambiguous);
  }

  private release(upTo: number): void {
    const { chrom, start, end, depth, ambiguous } = this;
    this.onBlock({ chrom, start, end: upTo, depth, ambiguous });
    for (const counts of [depth, ambiguous])
      counts.copyWithin(0, upTo - start, end - start).fill(0, end - upTo, end - start);
    this.start = upTo;
    this.overlaps.forgetBefore(upTo);
  }
}
