/** SAM flag bits. */
export const FLAG = {
  paired: 0x1,
  properPair: 0x2,
  unmapped: 0x4,
  mateUnmapped: 0x8,
  reverse: 0x10,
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

const BASE_LETTERS = '=ACMGRSVTWYHKDBN';
const FIXED_BYTES = 36;

/**
 * A view of one record, which moves on to the next when the visitor returns. Positions are 0-based. It is used in
 * place of @gmod/bam, which makes an object for every read and reads only by region.
 */
export class BamRead {
  bytes: Buffer = Buffer.alloc(0);
  /** The contig's place in the header; -1 for none. */
  contig = -1;
  start = 0;
  /** One past the last reference base. */
  end = 0;
  mappingQuality = 0;
  flags = 0;
  length = 0;
  mateContig = -1;
  mateStart = 0;
  insertSize = 0;
  operationCount = 0;
  /** Read bases that are aligned to a reference base. */
  alignedBases = 0;
  /** Where the base qualities begin in `bytes`. */
  qualitiesAt = 0;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private nameAt = 0;
  private cigarAt = 0;
  private basesAt = 0;

  moveTo(bytes: Buffer, at: number): void {
    if (bytes !== this.bytes) this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const { view } = this;
    this.bytes = bytes;
    this.contig = view.getInt32(at + 4, true);
    this.start = view.getInt32(at + 8, true);
    this.mappingQuality = view.getUint8(at + 13);
    this.operationCount = view.getUint16(at + 16, true);
    this.flags = view.getUint16(at + 18, true);
    this.length = view.getInt32(at + 20, true);
    this.mateContig = view.getInt32(at + 24, true);
    this.mateStart = view.getInt32(at + 28, true);
    this.insertSize = view.getInt32(at + 32, true);
    this.nameAt = at + FIXED_BYTES;
    this.cigarAt = this.nameAt + view.getUint8(at + 12);
    this.basesAt = this.cigarAt + 4 * this.operationCount;
    this.qualitiesAt = this.basesAt + ((this.length + 1) >> 1);

    this.alignedBases = 0;
    let skipped = 0;
    for (let index = 0; index < this.operationCount; index++) {
      const operation = this.operation(index);
      if (isAligned(operation)) this.alignedBases += this.operationLength(index);
      else if (operation === CIGAR.deletion || operation === CIGAR.skip)
        skipped += this.operationLength(index);
    }
    this.end = this.start + this.alignedBases + skipped;
  }

  name(): string {
    return this.bytes.toString('latin1', this.nameAt, this.cigarAt - 1);
  }

  operation(index: number): number {
    return this.view.getUint8(this.cigarAt + 4 * index) & 0xf;
  }

  operationLength(index: number): number {
    return this.view.getUint32(this.cigarAt + 4 * index, true) >>> 4;
  }

  base(offset: number): string {
    const pair = this.bytes[this.basesAt + (offset >> 1)]!;
    return BASE_LETTERS[offset & 1 ? pair & 0xf : pair >> 4]!;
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
}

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

/** Visits every record of an unpacked BAM that samtools wrote. `chrom` is empty for a read without a place. */
export async function scanBam(
  unpacked: AsyncIterable<Buffer>,
  visit: (read: BamRead, chrom: string) => void,
): Promise<void> {
  const read = new BamRead();
  let contigs: string[] | undefined;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of unpacked) {
    rest = Buffer.concat([rest, chunk]);
    let at = 0;
    if (!contigs) {
      const header = parseHeader(rest);
      if (!header) continue;
      contigs = header.contigs;
      at = header.size;
    }
    while (at + 4 <= rest.length) {
      const next = at + 4 + rest.readUInt32LE(at);
      if (next > rest.length) break;
      read.moveTo(rest, at);
      visit(read, read.contig < 0 ? '' : contigs[read.contig]!);
      at = next;
    }
    rest = rest.subarray(at);
  }
  if (!contigs || rest.length > 0) throw new Error('The BAM stream ends inside a record');
}
