import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Interval } from '../../genomics/intervals.js';

/** A file of which any piece can be fetched. `end` is one past the last byte. */
export interface RangedFile {
  size: number;
  open(start: number, end: number): Promise<AsyncIterable<Buffer>>;
}

/** A whole file of its format, made of the header and of the pieces that may hold reads in the windows. */
export type Excerpter = (windows: readonly Interval[]) => AsyncIterable<Buffer>;

/** Pieces this near are fetched as one, since a request to a bucket costs more than the bytes between them. */
export const JOINED_GAP_BYTES = 1 << 16;

/** A piece that comes short is an error: its reads would look like none. */
export async function* pieceOf(file: RangedFile, start = 0, end = file.size): AsyncIterable<Buffer> {
  let left = end - start;
  if (left === 0) return;
  for await (const chunk of await file.open(start, end)) {
    left -= chunk.length;
    yield chunk;
  }
  if (left !== 0) throw new Error('A file of aligned reads is shorter than its index says');
}

export async function localFile(path: string): Promise<RangedFile> {
  return {
    size: (await stat(path)).size,
    open: (start, end) => Promise.resolve(createReadStream(path, { start, end: end - 1 })),
  };
}
