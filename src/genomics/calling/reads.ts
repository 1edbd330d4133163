import { BamRead, CIGAR, FLAG, locateRecords, type BamBytes } from '../formats/bam.js';
import { firstAbove } from '../intervals.js';
import type { Span } from './sequence.js';

/** CIGAR operations. `=` and `X` are reported as MATCH, and `N` as DELETION. */
export const MATCH = CIGAR.match;
export const INSERTION = CIGAR.insertion;
export const DELETION = CIGAR.deletion;
export const SOFT_CLIP = CIGAR.softClip;
const NO_BASES = 5;
const OPERATIONS = [MATCH, INSERTION, DELETION, DELETION, SOFT_CLIP, NO_BASES, NO_BASES, MATCH, MATCH];

/** BAM's mark for a read stored without qualities, and the quality that such a read is then given. */
const NO_QUALITY = 0xff;
const ASSUMED_QUALITY = 20;

/** A read as the callers see it. `start` and `end` are those of the aligned part. */
export class Read extends BamRead implements Span {
  /** Confident mismatches and gaps against the reference, once a pileup has counted them. */
  differences = 0;
  /** For an amplicon's read, the part of the contig between its primers: all that it can testify to. */
  insert: Span | null = null;

  constructor(records: BamBytes, at: number) {
    super();
    this.moveTo(records, at);
    if (this.length > 0 && this.quality(0) === NO_QUALITY)
      this.bytes.fill(ASSUMED_QUALITY, this.qualitiesAt, this.qualitiesAt + this.length);
  }

  override operation(index: number): number {
    return OPERATIONS[super.operation(index)] ?? NO_BASES;
  }

  get isReverse(): boolean {
    return (this.flags & FLAG.reverse) !== 0;
  }

  /** Which strand of the original molecule was copied (F1R2 or F2R1). Damage shows on only one of them. */
  get isFromTopStrand(): boolean {
    return this.isReverse === ((this.flags & FLAG.paired) !== 0 && (this.flags & FLAG.second) !== 0);
  }
}

/** The reads of one contig, in order of position. */
export class SortedReads {
  private readonly starts: Int32Array;
  private readonly reach: number = 0;

  constructor(readonly all: Read[]) {
    this.starts = new Int32Array(all.length);
    for (let index = 0; index < all.length; index++) {
      const { start, end, length } = all[index]!;
      this.starts[index] = start;
      this.reach = Math.max(this.reach, end - start + length);
    }
  }

  /** Those that would touch the span if their clipped ends were laid down too. */
  touching({ start, end }: Span): Read[] {
    const found: Read[] = [];
    const last = firstAbove(this.starts, end + this.reach);
    for (let index = firstAbove(this.starts, start - this.reach); index < last; index++) {
      const read = this.all[index]!;
      if (read.start - read.leftClip < end && read.end + read.rightClip > start) found.push(read);
    }
    return found;
  }
}

/** Takes a sorted BAM of one contig, already unpacked. */
export function decodeBam(bytes: Buffer): SortedReads {
  const reads: Read[] = [];
  locateRecords(bytes, (records, at) => {
    const read = new Read(records, at);
    if (read.length > 0 && read.end > read.start) reads.push(read);
  });
  return new SortedReads(reads);
}
