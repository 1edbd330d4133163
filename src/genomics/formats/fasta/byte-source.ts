import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';

/** Synchronous random access to a file's uncompressed bytes. */
export interface ByteSource {
  readonly size: number;
  /** Bytes from `start` up to `end`, fewer at the end of the file. `spare` may be written over to hold them. */
  read(start: number, end: number, spare?: Buffer): Buffer;
  close(): void;
}

export type Compression = 'none' | 'gzip' | 'bgzip';

/** Where each bgzip block starts, in the file and in its text. Both lists end with the totals. */
export interface BlockIndex {
  packed: number[];
  plain: number[];
}

const BLOCK_HEADER_BYTES = 18;
const BLOCK_FOOTER_BYTES = 8;

function readAt(descriptor: number, start: number, length: number, spare?: Buffer): Buffer {
  const buffer = spare?.length === length ? spare : Buffer.allocUnsafe(Math.max(0, length));
  const bytesRead = readSync(descriptor, buffer, 0, buffer.length, start);
  return bytesRead === length ? buffer : buffer.subarray(0, bytesRead);
}

function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(path, 'r');
  try {
    return use(descriptor);
  } catch (error) {
    // A failed read, such as a folder's, does not name the file as a failed open does.
    throw Object.assign(error as Error, { path });
  } finally {
    closeSync(descriptor);
  }
}

const isGzip = (header: Buffer) => header[0] === 0x1f && header[1] === 0x8b;
const isBlockHeader = (header: Buffer) =>
  header.length === BLOCK_HEADER_BYTES && isGzip(header) && header.toString('latin1', 12, 14) === 'BC';

export function compressionOf(path: string): Compression {
  const header = withFile(path, (descriptor) => readAt(descriptor, 0, BLOCK_HEADER_BYTES));
  if (isBlockHeader(header)) return 'bgzip';
  return isGzip(header) ? 'gzip' : 'none';
}

/** Walks the block headers, which takes a fraction of a second for a genome. Undefined if the file is cut or damaged. */
export function indexBlocks(path: string): BlockIndex | undefined {
  return withFile(path, (descriptor) => {
    const fileSize = fstatSync(descriptor).size;
    const index: BlockIndex = { packed: [0], plain: [0] };
    let header = readAt(descriptor, 0, BLOCK_HEADER_BYTES);
    for (let packed = 0, plain = 0; packed < fileSize;) {
      if (!isBlockHeader(header)) return undefined;
      packed += header.readUInt16LE(16) + 1;
      if (packed > fileSize) return undefined;
      // A block ends with its uncompressed size, and the next header follows.
      const seam = readAt(descriptor, packed - 4, 4 + BLOCK_HEADER_BYTES);
      plain += seam.readUInt32LE(0);
      header = seam.subarray(4);
      index.packed.push(packed);
      index.plain.push(plain);
    }
    return index;
  });
}

export function openPlainBytes(path: string): ByteSource {
  const descriptor = openSync(path, 'r');
  return {
    size: fstatSync(descriptor).size,
    read: (start, end, spare) => readAt(descriptor, start, end - start, spare),
    close: () => closeSync(descriptor),
  };
}

export function openBlockBytes(path: string, { packed, plain }: BlockIndex): ByteSource {
  const descriptor = openSync(path, 'r');
  const blockCount = plain.length - 1;
  let last = { block: -1, text: Buffer.alloc(0) };

  function inflate(block: number): Buffer {
    if (last.block !== block) {
      const bytes = readAt(descriptor, packed[block]!, packed[block + 1]! - packed[block]!);
      const body = bytes.subarray(BLOCK_HEADER_BYTES, -BLOCK_FOOTER_BYTES);
      last = { block, text: inflateRawSync(body, { chunkSize: 1 << 16 }) };
    }
    return last.text;
  }

  function blockAt(offset: number): number {
    let low = 0;
    let high = blockCount;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (plain[middle + 1]! <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  return {
    size: plain[blockCount]!,
    read(start, end) {
      const pieces: Buffer[] = [];
      for (let block = blockAt(start); block < blockCount && plain[block]! < end; block++)
        pieces.push(inflate(block).subarray(Math.max(0, start - plain[block]!), end - plain[block]!));
      return pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces);
    },
    close: () => closeSync(descriptor),
  };
}
