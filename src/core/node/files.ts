import { createHash, randomUUID, type Hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../errors.js';
import type { Download } from '../sdk/client.js';
import type { Bytes } from '../sdk/transport.js';
import { type UploadSource, type Part } from '../sdk/upload/source.js';
import { fileStamp } from './checksum.js';

const READ_BYTES = 1 << 20;
/** The usual part. Three are in flight at once. */
const MAX_HELD_BYTES = 16 << 20;

function range(path: string, start: number, end: number): Bytes & { stream(): AsyncIterable<Uint8Array> } {
  return {
    size: end - start,
    async *stream() {
      if (end > start) yield* createReadStream(path, { start, end: end - 1, highWaterMark: READ_BYTES });
    },
  };
}

/** Through one buffer: a new one for each megabyte costs as much as the hashing. */
async function hashRange(algorithm: string, path: string, start: number, end: number): Promise<Hash> {
  const hash = createHash(algorithm);
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  const file = await open(path);
  try {
    for (let at = start, bytesRead = -1; at < end && bytesRead !== 0; at += bytesRead) {
      ({ bytesRead } = await file.read(buffer, 0, Math.min(READ_BYTES, end - at), at));
      hash.update(buffer.subarray(0, bytesRead));
    }
    return hash;
  } finally {
    await file.close();
  }
}

/** Of parts that have been sent. The garbage collector may have them. */
const spareBuffers: WeakRef<Buffer>[] = [];

/** Fewer bytes come only from a file that has shrunk. */
async function readRange(
  path: string,
  start: number,
  end: number,
): Promise<{ data: Buffer; release(): void }> {
  const spare = spareBuffers.pop()?.deref();
  const buffer = spare && spare.length >= end - start ? spare : Buffer.allocUnsafeSlow(end - start);
  const file = await open(path);
  try {
    let filled = 0;
    for (let bytesRead = -1; filled < end - start && bytesRead !== 0; filled += bytesRead)
      ({ bytesRead } = await file.read(buffer, filled, end - start - filled, start + filled));
    return { data: buffer.subarray(0, filled), release: () => void spareBuffers.push(new WeakRef(buffer)) };
  } finally {
    await file.close();
  }
}

async function sizeOf(path: string): Promise<number> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new InputError('core:file.isFolder', { path });
  return stats.size;
}

/** A whole file as the body of a call. */
export async function fileBytes(path: string): Promise<Bytes> {
  return range(path, 0, await sizeOf(path));
}

/** A file for the `Uploader`. A part too large to hold in memory is read twice, to hash and to send. */
export async function fileSource(path: string): Promise<UploadSource> {
  const stamp = await fileStamp(path);
  const identity = [hostname(), await realpath(path), basename(path), stamp].join('\n');
  // A sequencer may still be writing it; parts of two states would join into a file that never existed.
  async function requireUnchanged(): Promise<void> {
    if ((await fileStamp(path)) !== stamp) throw new InputError('core:file.changed', { path });
  }
  async function heldPart(start: number, end: number): Promise<Part> {
    const { data, release } = await readRange(path, start, end);
    await requireUnchanged();
    const digest = (algorithm: string) => createHash(algorithm).update(data).digest('base64');
    const bytes = { size: data.length, stream: () => Readable.from([data]) };
    return { bytes, sha256: digest('sha256'), md5: async () => digest('md5'), release };
  }
  async function streamedPart(start: number, end: number): Promise<Part> {
    const digest = async (algorithm: string) => {
      const hashed = await hashRange(algorithm, path, start, end);
      await requireUnchanged();
      return hashed.digest('base64');
    };
    return { bytes: range(path, start, end), sha256: await digest('sha256'), md5: () => digest('md5') };
  }
  return {
    name: basename(path),
    size: await sizeOf(path),
    fingerprint: () => Promise.resolve(createHash('sha256').update(identity).digest('hex')),
    part: (start, end) => (end - start <= MAX_HELD_BYTES ? heldPart : streamedPart)(start, end),
  };
}

/** The file appears only when it is whole. */
export async function saveDownload(download: Pick<Download, 'body'>, path: string): Promise<void> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await pipeline(download.body, createWriteStream(partial));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    if ((error as { path?: string }).path === partial) Object.assign(error as object, { path });
    throw error;
  }
}
