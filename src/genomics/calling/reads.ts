import { FLAG } from '../formats/bam.js';
import { firstAbove } from '../intervals.js';
import { BASE_LETTERS, type Span } from './sequence.js';

/** CIGAR operations. `=` and `X` are reported as MATCH, and `N` as DELETION. */
export const MATCH = 0;
export const INSERTION = 1;
export const DELETION = 2;
export const SOFT_CLIP = 4;
export const NO_BASES = 5;
const OPERATIONS = [MATCH, INSERTION, DELETION, DELETION, SOFT_CLIP, NO_BASES, NO_BASES, MATCH, MATCH];

const FIXED_FIELD_BYTES = 36;
/** BAM's mark for a read stored without qualities, and the quality that such a read is then given. */
const NO_QUALITY = 0xff;
const ASSUMED_QUALITY = 20;

/**
 * One record of an uncompressed BAM (SAM specification, 4.2), read in place. Every base of every read passes
 * through here, which is why no library that builds a string for each is used. `start` and `end` are those
 * of the aligned part.
 */
export class Read implements Span {
  readonly start: number;
  readonly end: number;
  readonly length: number;
  readonly mappingQuality: number;
  readonly operations: number;
  /** Soft-clipped bases at each end. */
  readonly leftClip: number = 0;
  readonly rightClip: number = 0;
  /** Offsets into `data`. */
  readonly basesAt: number;
  readonly qualitiesAt: number;
  private readonly cigarAt: number;
  private readonly flag: number;
  /** Confident mismatches and gaps against the reference, once a pileup has counted them. */
  differences = 0;
  /** For an amplicon's read, the part of the contig between its primers: all that it can testify to. */
  insert: Span | null = null;

  constructor(
    readonly data: Buffer,
    private readonly offset: number,
  ) {
    this.start = data.readInt32LE(offset + 8);
    this.mappingQuality = data[offset + 13]!;
    this.operations = data.readUInt16LE(offset + 16);
    this.flag = data.readUInt16LE(offset + 18);
    this.length = data.readInt32LE(offset + 20);
    this.cigarAt = offset + FIXED_FIELD_BYTES + data[offset + 12]!;
    this.basesAt = this.cigarAt + 4 * this.operations;
    this.qualitiesAt = this.basesAt + ((this.length + 1) >> 1);
    if (this.length > 0 && data[this.qualitiesAt] === NO_QUALITY)
      data.fill(ASSUMED_QUALITY, this.qualitiesAt, this.qualitiesAt + this.length);
    let end = this.start;
    for (let index = 0; index < this.operations; index++) {
      const operation = this.operation(index);
      if (operation === MATCH || operation === DELETION) end += this.operationLength(index);
      else if (operation === SOFT_CLIP && end === this.start) this.leftClip = this.operationLength(index);
      else if (operation === SOFT_CLIP) this.rightClip = this.operationLength(index);
    }
    this.end = end;
  }

  operation(index: number): number {
    return OPERATIONS[this.data[this.cigarAt + 4 * index]! & 15] ?? NO_BASES;
  }

  operationLength(index: number): number {
    return this.data.readUInt32LE(this.cigarAt + 4 * index) >>> 4;
  }

  base(index: number): number {
    return (this.data[this.basesAt + (index >> 1)]! >> (index & 1 ? 0 : 4)) & 15;
  }

  quality(index: number): number {
    return this.data[this.qualitiesAt + index]!;
  }

  text(from: number, to: number): string {
    let text = '';
    for (let index = from; index < to; index++) text += BASE_LETTERS[this.base(index)];
    return text;
  }

  get isReverse(): boolean {
    return (this.flag & FLAG.reverse) !== 0;
  }

  /** Which strand of the original molecule was copied (F1R2 or F2R1). Damage shows on only one of them. */
  get isFromTopStrand(): boolean {
    return this.isReverse === ((this.flag & FLAG.paired) !== 0 && (this.flag & FLAG.second) !== 0);
  }

  /** A hash of the name, which mates share. */
  get fragment(): number {
    let hash = 0x811c9dc5;
    for (let at = this.offset + FIXED_FIELD_BYTES; at < this.cigarAt; at++)
      hash = Math.imul(hash ^ this.data[at]!, 0x01000193);
    return hash >> 1;
  }

  get untaggedBytes(): number {
    return this.qualitiesAt + this.length - this.offset;
  }

  /** Copies the record, without its tags, onto a contig that is a piece of its own. Returns the offset after it. */
  copyMoved(target: Buffer, at: number, contig: number, piece: Span): number {
    const { data, offset, untaggedBytes } = this;
    data.copy(target, at, offset, offset + untaggedBytes);
    target.writeInt32LE(untaggedBytes - 4, at);
    target.writeInt32LE(contig, at + 4);
    target.writeInt32LE(this.start - piece.start, at + 8);
    // A caller needs the mate's place only to find the bases that the two share.
    const mateStart = data.readInt32LE(offset + 28);
    const isMateHere =
      data.readInt32LE(offset + 24) === data.readInt32LE(offset + 4) &&
      mateStart >= piece.start &&
      mateStart < piece.end;
    target.writeInt32LE(contig, at + 24);
    target.writeInt32LE((isMateHere ? mateStart : piece.end - 1) - piece.start, at + 28);
    return at + untaggedBytes;
  }
}

/** The reads of one contig, in order of position. */
export class SortedReads {
  private readonly starts: Int32Array;
  private readonly reach: number = 0;

  constructor(readonly all: Read[]) {
    this.starts = Int32Array.from(all, ({ start }) => start);
    for (const { start, end, length } of all) this.reach = Math.max(this.reach, end - start + length);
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
export function decodeBam(data: Buffer): SortedReads {
  const contigsAt = 8 + data.readInt32LE(4);
  let offset = contigsAt + 4;
  for (let left = data.readInt32LE(contigsAt); left > 0; left--) offset += 8 + data.readInt32LE(offset);
  const reads: Read[] = [];
  for (; offset < data.length; offset += 4 + data.readInt32LE(offset)) {
    const read = new Read(data, offset);
    if (read.length > 0 && read.end > read.start) reads.push(read);
  }
  return new SortedReads(reads);
}
