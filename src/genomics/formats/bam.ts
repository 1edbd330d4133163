/** SAM flag bits. */
export const FLAG = {
  paired: 0x1,
  properPair: 0x2,
  unmapped: 0x4,
  mateUnmapped: 0x8,
  reverse: 0x10,
  mateReverse: 0x20,
  second: 0x80,
  secondary: 0x100,
  failedFilter: 0x200,
  duplicate: 0x400,
  supplementary: 0x800,
} as const;

/** CIGAR operations as BAM numbers them. */
export const CIGAR = {
  match: 0,
  insertion: 1,
  deletion: 2,
  skip: 3,
  softClip: 4,
  equal: 7,
  differ: 8,
} as const;

export const isAligned = (operation: number): boolean =>
  operation === CIGAR.match || operation === CIGAR.equal || operation === CIGAR.differ;

/** Bases as BAM codes them: one bit each, so that N, with all four set, matches any base under `&`. */
export const BASE_LETTERS = '=ACMGRSVTWYHKDBN';

/** Where a record's fields begin (SAM specification, 4.2). */
const FIELD = {
  size: 0,
  contig: 4,
  start: 8,
  nameLength: 12,
  mappingQuality: 13,
  operationCount: 16,
  flags: 18,
  length: 20,
  mateContig: 24,
  mateStart: 28,
  insertSize: 32,
  name: 36,
} as const;

/** The size of a tag's value, by its type. */
const TAG_BYTES: Record<string, number> = { A: 1, c: 1, C: 1, s: 2, S: 2, i: 4, I: 4, f: 4 };

/** Records and the view that reads their numbers, which is quicker than a Buffer's own methods. */
export interface BamBytes {
  bytes: Buffer;
  view: DataView;
}

const withView = (bytes: Buffer): BamBytes => ({
  bytes,
  view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
});
const NO_RECORDS = withView(Buffer.alloc(0));

/**
 * One record of an unpacked BAM, read in place. Positions are 0-based. @gmod/bam reads only by region, from an
 * indexed file, and so cannot take what samtools pipes; a pass over a whole file costs it nearly twice the CPU.
 * See `npm run bench:readers`.
 */
export class BamRead {
  bytes = NO_RECORDS.bytes;
  start = 0;
  /** One past the last reference base. */
  end = 0;
  mappingQuality = 0;
  flags = 0;
  length = 0;
  operationCount = 0;
  /** Read bases that are aligned to a reference base. */
  alignedBases = 0;
  /** Soft-clipped bases at each end. */
  leftClip = 0;
  rightClip = 0;
  /** Offsets into `bytes`. */
  basesAt = 0;
  qualitiesAt = 0;
  private view = NO_RECORDS.view;
  private cigarAt = 0;
  private at = 0;

  moveTo({ bytes, view }: BamBytes, at: number): void {
    this.view = view;
    this.bytes = bytes;
    this.at = at;
    this.start = view.getInt32(at + FIELD.start, true);
    this.mappingQuality = bytes[at + FIELD.mappingQuality]!;
    this.operationCount = view.getUint16(at + FIELD.operationCount, true);
    this.flags = view.getUint16(at + FIELD.flags, true);
    this.length = view.getInt32(at + FIELD.length, true);
    this.cigarAt = at + FIELD.name + bytes[at + FIELD.nameLength]!;
    this.basesAt = this.cigarAt + 4 * this.operationCount;
    this.qualitiesAt = this.basesAt + ((this.length + 1) >> 1);

    let aligned = 0;
    let skipped = 0;
    this.leftClip = 0;
    this.rightClip = 0;
    for (let index = 0; index < this.operationCount; index++) {
      const operation = this.operation(index);
      const length = this.operationLength(index);
      if (isAligned(operation)) aligned += length;
      else if (operation === CIGAR.deletion || operation === CIGAR.skip) skipped += length;
      else if (operation === CIGAR.softClip && aligned + skipped === 0) this.leftClip = length;
      else if (operation === CIGAR.softClip) this.rightClip = length;
    }
    this.alignedBases = aligned;
    this.end = this.start + aligned + skipped;
  }

  /** The contig's place in the header; -1 for none. */
  get contig(): number {
    return this.view.getInt32(this.at + FIELD.contig, true);
  }

  get mateContig(): number {
    return this.view.getInt32(this.at + FIELD.mateContig, true);
  }

  get mateStart(): number {
    return this.view.getInt32(this.at + FIELD.mateStart, true);
  }

  get insertSize(): number {
    return this.view.getInt32(this.at + FIELD.insertSize, true);
  }

  name(): string {
    return this.bytes.toString('latin1', this.at + FIELD.name, this.cigarAt - 1);
  }

  /** A hash of the name, which mates share. */
  get fragment(): number {
    let hash = 0x811c9dc5;
    for (let at = this.at + FIELD.name; at < this.cigarAt; at++)
      hash = Math.imul(hash ^ this.bytes[at]!, 0x01000193);
    return hash >> 1;
  }

  operation(index: number): number {
    return this.view.getUint8(this.cigarAt + 4 * index) & 0xf;
  }

  operationLength(index: number): number {
    return this.view.getUint32(this.cigarAt + 4 * index, true) >>> 4;
  }

  /** Its place in `BASE_LETTERS`. */
  base(offset: number): number {
    return (this.bytes[this.basesAt + (offset >> 1)]! >> (offset & 1 ? 0 : 4)) & 0xf;
  }

  letter(offset: number): string {
    return BASE_LETTERS[this.base(offset)]!;
  }

  text(from: number, to: number): string {
    let text = '';
    for (let offset = from; offset < to; offset++) text += this.letter(offset);
    return text;
  }

  /** 255 if the read has no qualities. */
  quality(offset: number): number {
    return this.bytes[this.qualitiesAt + offset]!;
  }

  /** The offset of the read's base at a reference position; -1 if it has none there. */
  offsetAt(position: number): number {
    let reference = this.start;
    let offset = 0;
    for (let index = 0; index < this.operationCount && reference <= position; index++) {
      const operation = this.operation(index);
      const length = this.operationLength(index);
      if (isAligned(operation) && position < reference + length) return offset + position - reference;
      if (isAligned(operation) || operation === CIGAR.deletion || operation === CIGAR.skip)
        reference += length;
      if (isAligned(operation) || operation === CIGAR.insertion || operation === CIGAR.softClip)
        offset += length;
    }
    return -1;
  }

  /** Where the tag's value begins; its type is the byte before. -1 if the record lacks it. */
  private tagAt(name: string): number {
    const { bytes } = this;
    const end = this.at + this.recordBytes;
    for (let at = this.qualitiesAt + this.length; at < end;) {
      const value = at + 3;
      if (bytes[at] === name.charCodeAt(0) && bytes[at + 1] === name.charCodeAt(1)) return value;
      const type = String.fromCharCode(bytes[at + 2]!);
      if (type === 'B')
        at = value + 5 + TAG_BYTES[String.fromCharCode(bytes[value]!)]! * bytes.readUInt32LE(value + 1);
      else at = type === 'Z' || type === 'H' ? bytes.indexOf(0, value) + 1 : value + TAG_BYTES[type]!;
    }
    return -1;
  }

  /** The value of a tag of type Z, if the record has it. */
  textTag(name: string): string | undefined {
    const { bytes } = this;
    const at = this.tagAt(name);
    if (at < 0 || String.fromCharCode(bytes[at - 1]!) !== 'Z') return undefined;
    return bytes.toString('latin1', at, bytes.indexOf(0, at));
  }

  /** The value of a tag that holds a count, if the record has it. */
  countTag(name: string): number | undefined {
    const at = this.tagAt(name);
    const type = at < 0 ? 'Z' : String.fromCharCode(this.bytes[at - 1]!);
    return 'cCsSiI'.includes(type) ? this.bytes.readUIntLE(at, TAG_BYTES[type]!) : undefined;
  }

  get recordBytes(): number {
    return 4 + this.view.getUint32(this.at + FIELD.size, true);
  }

  /** A copy of the record, which may be changed, and which keeps no larger buffer alive. */
  ownBytes(): BamBytes {
    return withView(Buffer.from(this.bytes.subarray(this.at, this.at + this.recordBytes)));
  }

  copy(): BamRead {
    const read = new BamRead();
    read.moveTo(this.ownBytes(), 0);
    return read;
  }

  /** The record with `tags`, already encoded, in place of the first `droppedBytes` of its own. */
  withTags(tags: string, droppedBytes = 0): Buffer {
    const { at, bytes, untaggedBytes, recordBytes } = this;
    const record = Buffer.allocUnsafe(recordBytes + tags.length - droppedBytes);
    bytes.copy(record, 0, at, at + untaggedBytes);
    record.write(tags, untaggedBytes, 'latin1');
    bytes.copy(record, untaggedBytes + tags.length, at + untaggedBytes + droppedBytes, at + recordBytes);
    record.writeInt32LE(record.length - 4, FIELD.size);
    return record;
  }

  /** `base` is a place in `BASE_LETTERS`. */
  setBase(offset: number, base: number, quality: number): void {
    const at = this.basesAt + (offset >> 1);
    this.bytes[at] = offset & 1 ? (this.bytes[at]! & 0xf0) | base : (this.bytes[at]! & 0x0f) | (base << 4);
    this.bytes[this.qualitiesAt + offset] = quality;
  }

  get untaggedBytes(): number {
    return this.qualitiesAt + this.length - this.at;
  }

  /** Copies the record, without its tags, onto a contig that is a piece of its own. Returns the offset after it. */
  copyMoved(target: Buffer, at: number, contig: number, piece: { start: number; end: number }): number {
    const { mateStart, untaggedBytes } = this;
    this.bytes.copy(target, at, this.at, this.at + untaggedBytes);
    target.writeInt32LE(untaggedBytes - 4, at + FIELD.size);
    target.writeInt32LE(contig, at + FIELD.contig);
    target.writeInt32LE(this.start - piece.start, at + FIELD.start);
    // A caller needs the mate's place only to find the bases that the two share.
    const isMateHere = this.mateContig === this.contig && mateStart >= piece.start && mateStart < piece.end;
    target.writeInt32LE(contig, at + FIELD.mateContig);
    target.writeInt32LE((isMateHere ? mateStart : piece.end - 1) - piece.start, at + FIELD.mateStart);
    return at + untaggedBytes;
  }
}

export const encodeTextTag = (name: string, value: string): string => `${name}Z${value}\0`;

export const encodeCountTag = (name: string, count: number): string =>
  `${name}I${String.fromCharCode(count & 0xff, (count >> 8) & 0xff, (count >> 16) & 0xff, count >>> 24)}`;

/** The contigs' names and the header's size; undefined while the bytes end inside it. */
function parseHeader(bytes: Buffer): { contigs: string[]; size: number } | undefined {
  if (bytes.length < 8) return undefined;
  if (bytes.toString('latin1', 0, 4) !== 'BAM\x01') throw new Error('Not a BAM stream');
  let at = 8 + bytes.readInt32LE(4);
  if (bytes.length < at + 4) return undefined;
  const count = bytes.readInt32LE(at);
  const contigs: string[] = [];
  for (at += 4; contigs.length < count;) {
    const nameEnd = bytes.length < at + 4 ? Infinity : at + 4 + bytes.readInt32LE(at);
    if (bytes.length < nameEnd + 4) return undefined;
    contigs.push(bytes.toString('utf8', at + 4, nameEnd - 1));
    at = nameEnd + 4;
  }
  return { contigs, size: at };
}

/** Tells where each whole record from `from` on begins, and returns where the last of them ends. */
function visitRecords(bytes: Buffer, from: number, visit: (records: BamBytes, at: number) => void): number {
  const records = withView(bytes);
  let at = from;
  while (at + 4 <= bytes.length) {
    const next = at + 4 + records.view.getUint32(at + FIELD.size, true);
    if (next > bytes.length) break;
    visit(records, at);
    at = next;
  }
  return at;
}

const cutShort = () => new Error('The BAM stream ends inside a record');

/** Tells where each record begins in an unpacked BAM that is held whole. */
export function locateRecords(bytes: Buffer, visit: (records: BamBytes, at: number) => void): void {
  const header = parseHeader(bytes);
  if (!header || visitRecords(bytes, header.size, visit) < bytes.length) throw cutShort();
}

/** As many whole records as a chunk of the stream completes. Only the first batch has the `header`. */
interface RecordBatch {
  header?: Buffer;
  contigs: string[];
  records: BamBytes;
  starts: number[];
}

export async function* recordBatches(unpacked: AsyncIterable<Buffer>): AsyncIterable<RecordBatch> {
  let contigs: string[] | undefined;
  let rest = NO_RECORDS.bytes;
  for await (const chunk of unpacked) {
    rest = Buffer.concat([rest, chunk]);
    let header: Buffer | undefined;
    if (!contigs) {
      const parsed = parseHeader(rest);
      if (!parsed) continue;
      contigs = parsed.contigs;
      header = rest.subarray(0, parsed.size);
    }
    const starts: number[] = [];
    const end = visitRecords(rest, header?.length ?? 0, (_, at) => starts.push(at));
    yield { header, contigs, records: withView(rest), starts };
    rest = rest.subarray(end);
  }
  if (!contigs || rest.length > 0) throw cutShort();
}

/**
 * Visits every record of an unpacked BAM that samtools wrote. The one `read` moves on to the next record when the
 * visitor returns. `chrom` is empty for a read without a place.
 */
export async function scanBam(
  unpacked: AsyncIterable<Buffer>,
  visit: (read: BamRead, chrom: string) => void,
): Promise<void> {
  const read = new BamRead();
  for await (const { contigs, records, starts } of recordBatches(unpacked)) {
    for (const at of starts) {
      read.moveTo(records, at);
      visit(read, read.contig < 0 ? '' : contigs[read.contig]!);
    }
  }
}
