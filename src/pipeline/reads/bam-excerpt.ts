// A BAM's records run across its blocks, so an excerpt of one is given unpacked.
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type { GenericFilehandle } from 'generic-filehandle2';
import { recordBatches } from '../../genomics/formats/bam.js';
import { JOINED_GAP_BYTES, pieceOf, type Excerpter, type RangedFile } from './ranged-file.js';

const MAX_BLOCK_BYTES = 1 << 16;
const BLOCK_HEADER_BYTES = 18;

/** A block's offset in the file, and an offset in its unpacked bytes. */
interface Place {
  blockPosition: number;
  dataPosition: number;
}

const comparePlaces = (one: Place, other: Place) =>
  one.blockPosition - other.blockPosition || one.dataPosition - other.dataPosition;

const blockBytes = (packed: Buffer) =>
  packed.length < BLOCK_HEADER_BYTES ? Infinity : packed.readUInt16LE(BLOCK_HEADER_BYTES - 2) + 1;

async function* unpacked(reads: RangedFile, from: Place, to: Place): AsyncIterable<Buffer> {
  let position = from.blockPosition;
  let rest = Buffer.alloc(0);
  const end = Math.min(to.blockPosition + MAX_BLOCK_BYTES, reads.size);
  for await (const chunk of pieceOf(reads, position, end)) {
    rest = Buffer.concat([rest, chunk]);
    while (position <= to.blockPosition && blockBytes(rest) <= rest.length) {
      const size = blockBytes(rest);
      yield gunzipSync(rest.subarray(0, size), { chunkSize: MAX_BLOCK_BYTES }).subarray(
        position === from.blockPosition ? from.dataPosition : 0,
        position === to.blockPosition ? to.dataPosition : undefined,
      );
      position += size;
      rest = rest.subarray(size);
    }
  }
  if (comparePlaces({ blockPosition: position, dataPosition: 0 }, to) < 0)
    throw new Error('A BAM is shorter than its index says');
}

async function readHeader(reads: RangedFile): Promise<{ header: Buffer; contigs: string[] }> {
  // Its length is not known, and a request for the whole file would be answered with much of it.
  async function* blocks() {
    for (let at = 0; at < reads.size;) {
      const packed = await buffer(pieceOf(reads, at, Math.min(at + MAX_BLOCK_BYTES, reads.size)));
      yield gunzipSync(packed.subarray(0, blockBytes(packed)));
      at += blockBytes(packed);
    }
  }
  for await (const { header, contigs } of recordBatches(blocks())) if (header) return { header, contigs };
  throw new Error('A BAM has no header');
}

export async function bamExcerpter(reads: RangedFile, index: RangedFile): Promise<Excerpter> {
  const { BAI } = await import('@gmod/bam');
  const filehandle = { readFile: () => buffer(pieceOf(index)) } as unknown as GenericFilehandle;
  const bins = new BAI({ filehandle });
  const { header, contigs } = await readHeader(reads);
  const numbers = new Map(contigs.map((name, at) => [name, at]));

  return async function* (windows) {
    const chunks: { from: Place; to: Place }[] = [];
    for (const { chrom, start, end } of windows)
      for (const { minv, maxv } of await bins.blocksForRange(
        numbers.get(chrom) ?? contigs.length,
        start,
        end,
      ))
        chunks.push({ from: minv, to: maxv });
    const pieces: typeof chunks = [];
    for (const chunk of chunks.sort((one, other) => comparePlaces(one.from, other.from))) {
      const last = pieces.at(-1);
      if (!last || chunk.from.blockPosition - last.to.blockPosition > JOINED_GAP_BYTES) pieces.push(chunk);
      else if (comparePlaces(chunk.to, last.to) > 0) last.to = chunk.to;
    }
    yield header;
    for (const { from, to } of pieces) yield* unpacked(reads, from, to);
  };
}
