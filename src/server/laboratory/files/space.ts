import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { files } from '../../../core/contract/files.js';
import { formatBytes } from '../../../core/format/values.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { HttpError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';

/** An analysis keeps a BAM about as large as its reads, and sorting needs as much again for a while. */
export function analysisBytes(inputSizes: number[]): number {
  return (
    inputSizes.reduce((sum, size) => sum + size, 0) +
    inputSizes.reduce((most, size) => Math.max(most, size), 0)
  );
}

/** What may still be stored. The rest of a disk is kept for the database and the logs; a bucket tells no limit. */
export async function freeBytes({ config, storage }: Pick<Services, 'config' | 'storage'>): Promise<number> {
  const free = await storage.freeBytes();
  return free === null ? Number.MAX_SAFE_INTEGER : Math.max(free - config.VARYA_RESERVED_MB * 1024 ** 2, 0);
}

export async function requireSpace(
  context: Pick<Context, 'config' | 'language' | 'storage'>,
  bytes: number,
): Promise<void> {
  const free = await freeBytes(context);
  if (bytes <= free) return;
  const { language } = context;
  throw new HttpError(409, 'server:file.noSpace', {
    needed: formatBytes(bytes, language),
    free: formatBytes(free, language),
  });
}

export async function checkSpace(
  context: Pick<Context, 'config' | 'language' | 'storage'>,
  { upload_bytes, sample_sizes }: ParsedInputOf<typeof files.checkSpace>,
): Promise<OutputOf<typeof files.checkSpace>> {
  const needed_bytes = upload_bytes + analysisBytes(sample_sizes);
  await requireSpace(context, needed_bytes);
  return { needed_bytes, free_bytes: await freeBytes(context) };
}
