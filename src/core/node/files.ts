import { createHash, randomUUID, type Hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../errors.js';
import type { Download } from '../sdk/client.js';
import type { Bytes } from '../sdk/transport.js';
import type { UploadSource } from '../sdk/upload/source.js';
import { fileStamp } from './checksum.js';

const READ_BYTES = 1 << 20;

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

async function sizeOf(path: string): Promise<number> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new InputError('core:file.isFolder', { path });
  return stats.size;
}

/** A whole file as the body of a call. */
export async function fileBytes(path: string): Promise<Bytes> {
  return range(path, 0, await sizeOf(path));
}

/** A file for the `Uploader`. Each part is read twice, to hash and to send, so that none is held in memory. */
export async function fileSource(path: string): Promise<UploadSource> {
  const stamp = await fileStamp(path);
  const identity = [hostname(), await realpath(path), basename(path), stamp].join('\n');
  return {
    name: basename(path),
    size: await sizeOf(path),
    fingerprint: () => Promise.resolve(createHash('sha256').update(identity).digest('hex')),
    async part(start, end) {
      const bytes = range(path, start, end);
      const digest = async (algorithm: string) => {
        const hash = await hashRange(algorithm, path, start, end);
        // A sequencer may still be writing it; parts of two states would join into a file that never existed.
        if ((await fileStamp(path)) !== stamp) throw new InputError('core:file.changed', { path });
        return hash.digest('base64');
      };
      return { bytes, sha256: await digest('sha256'), md5: () => digest('md5') };
    },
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
