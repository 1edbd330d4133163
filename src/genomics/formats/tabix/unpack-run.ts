import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/** A place in a bgzipped file: where its block starts, and how far it lies into the block's text. */
interface VirtualOffset {
  blockPosition: number;
  dataPosition: number;
}

/** Whole lines, from `minv` up to `maxv`. */
export interface Run {
  minv: VirtualOffset;
  maxv: VirtualOffset;
}

const unpack = promisify(gunzip);

/** The text of a run, from bytes that begin at its first block. Node unpacks them on another thread. */
export async function unpackRun(bytes: Uint8Array, { minv, maxv }: Run): Promise<Buffer> {
  const packed = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const lastBlock = maxv.blockPosition - minv.blockPosition;
  let packedEnd = 0;
  let textBytes = 0;
  let end = 0;
  while (packedEnd < lastBlock + Math.sign(maxv.dataPosition)) {
    // A block starts with its own size and ends with that of its text. Reading past a file that is cut short throws.
    const isLast = packedEnd === lastBlock;
    packedEnd += packed.readUInt16LE(packedEnd + 16) + 1;
    const blockBytes = Math.min(packed.readUInt32LE(packedEnd - 4), 1 << 16);
    end += isLast ? maxv.dataPosition : blockBytes;
    textBytes += blockBytes;
  }
  if (textBytes === 0) return Buffer.alloc(0);
  // With room to spare it is done in one turn, and into one buffer.
  const text = await unpack(packed.subarray(0, packedEnd), { chunkSize: textBytes + 64 });
  return text.subarray(minv.dataPosition, end);
}
