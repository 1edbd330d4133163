import { statfs } from 'node:fs/promises';
import { formatBytes } from '../../core/format/values.js';
import { HttpError } from '../http/errors.js';
import type { AnonymousContext } from '../http/handler.js';

/** An analysis keeps a BAM about as large as its reads, and sorting needs as much again for a while. */
export function analysisBytes(inputSizes: number[]): number {
  return (
    inputSizes.reduce((sum, size) => sum + size, 0) +
    inputSizes.reduce((most, size) => Math.max(most, size), 0)
  );
}

/** What may still be written to the home's disk. The rest is kept for the database and the logs. */
export async function freeBytes({ config }: AnonymousContext): Promise<number> {
  const { bavail, bsize } = await statfs(config.home);
  return Math.max(bavail * bsize - config.VARYA_RESERVED_MB * 1024 ** 2, 0);
}

export async function requireSpace(context: AnonymousContext, bytes: number): Promise<void> {
  const free = await freeBytes(context);
  if (bytes <= free) return;
  const { language } = context;
  throw new HttpError(409, 'server:file.noSpace', {
    needed: formatBytes(bytes, language),
    free: formatBytes(free, language),
  });
}
