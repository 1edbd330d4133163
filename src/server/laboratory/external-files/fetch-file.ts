import { createHash, randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, errorText, InputError, VaryaError } from '../../../core/errors.js';
import { systemClock, type Clock } from '../../../core/sdk/clock.js';
import { withRetries } from '../../../core/sdk/exchange.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import { openSource, type ExternalFile, type Source } from './source.js';

/** The unit in which a copy's progress is counted. */
export const COPY_CHUNK_BYTES = 8 * 1024 ** 2;

async function requireUnchanged(source: Source, { path, size, version }: ExternalFile): Promise<void> {
  const facts = await source.stat(path);
  if (facts.size !== size || facts.version !== version) throw new InputError('storages:changed', { path });
}

/** Copies an external file to scratch. A connection that drops is taken up where it broke off. */
export async function fetchFile(
  workplace: Workplace,
  file: ExternalFile,
  clock: Clock = systemClock,
): Promise<{ path: string; sha256: string }> {
  const { signal } = workplace;
  const source = await openSource(file.address, workplace.externalPolicy, signal);
  const path = join(await workplace.folder('external'), randomUUID());
  const target = await open(path, 'a');
  const hash = createHash('sha256');
  let received = 0;

  const resume = async () => {
    await requireUnchanged(source, file);
    if (received === file.size) return;
    for await (const chunk of await source.read(file.path, received)) {
      signal.throwIfAborted();
      if (received + chunk.length > file.size) throw new InputError('storages:changed', { path: file.path });
      await target.appendFile(chunk);
      hash.update(chunk);
      const chunksBefore = Math.floor(received / COPY_CHUNK_BYTES);
      received += chunk.length;
      if (Math.floor(received / COPY_CHUNK_BYTES) > chunksBefore)
        workplace.onSteps(Math.floor(received / COPY_CHUNK_BYTES));
    }
    if (received < file.size) throw new Error(`${received} of ${file.size} bytes came`);
    await requireUnchanged(source, file);
  };
  const isLocalFault = (error: unknown) =>
    error instanceof InputError || ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '');
  try {
    await withRetries(resume, { clock, signal, isWorthRetrying: (error) => !isLocalFault(error) });
  } catch (error) {
    throw isLocalFault(error)
      ? error
      : new VaryaError('storages:copyFailed', { path: file.path, reason: errorText(error) });
  } finally {
    await target.close();
  }
  const sha256 = hash.digest('hex');
  if (file.sha256 && file.sha256.toLowerCase() !== sha256)
    throw new VaryaError('storages:damaged', { path: file.path });
  return { path, sha256 };
}

/** A path at which a job can read a file that was saved as a link. */
export async function reachFile(
  workplace: Workplace,
  file: ExternalFile,
): Promise<{ path: string; sha256?: string }> {
  const source = await openSource(file.address, workplace.externalPolicy, workplace.signal);
  if (!source.localPath) return fetchFile(workplace, file);
  await requireUnchanged(source, file);
  return { path: await source.localPath(file.path) };
}
