// What an attempt leaves behind.
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasEnded } from '../../../core/contract/jobs.js';
import { errorCode } from '../../../core/errors.js';
import type { Services } from '../services.js';
import type { JobRow } from './kinds.js';
import { attemptFolder, attemptPrefix, jobsFolder, logKey, removeKept } from './log.js';
import { JOB_FILES } from './protocol.js';
import { isLeased } from './queue.js';

/**
 * Once an attempt is over, keeps its log, and removes its folder and, unless they are published, its results. The
 * job's finished steps stay until the job ends. The database decides each: a commit can succeed and its answer be lost, and another server can adopt an attempt.
 */
export async function clearAttempt(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  attempt: Pick<JobRow, 'uuid' | 'attempt'>,
): Promise<void> {
  const { db, storage, config } = services;
  const job = await db
    .selectFrom('jobs')
    .select(['attempt', 'status'])
    .where('uuid', '=', attempt.uuid)
    .executeTakeFirst();
  if (!job || job.attempt < attempt.attempt) return;
  const isLatest = job.attempt === attempt.attempt;
  if (isLatest && isLeased(job)) return;

  if (hasEnded(job)) await removeKept(config, attempt);
  const folder = attemptFolder(config, attempt);
  if (!isLatest || job.status !== 'done') await storage.remove(attemptPrefix(attempt));
  await storage.moveIn(logKey(attempt), join(folder, JOB_FILES.log)).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Finishes what a killed server, or a storage that was away, left uncleared. */
export async function clearLeftovers(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  isInHand: (uuid: string) => boolean,
): Promise<void> {
  for (const name of await readdir(jobsFolder(services.config)).catch(() => [])) {
    const [, uuid, attempt] = /^(.{36})-(\d+|kept)$/.exec(name) ?? [];
    if (!uuid || isInHand(uuid)) continue;
    if (attempt !== 'kept') await clearAttempt(services, { uuid, attempt: Number(attempt) });
    else {
      const job = await services.db
        .selectFrom('jobs')
        .select('status')
        .where('uuid', '=', uuid)
        .executeTakeFirst();
      if (job && hasEnded(job)) await removeKept(services.config, { uuid });
    }
  }
}
