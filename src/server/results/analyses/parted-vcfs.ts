import { randomUUID } from 'node:crypto';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { PARTED_VCFS } from '../../../pipeline/import/joint-vcf.js';
import type { Services } from '../../platform/services.js';

/** Removes the parts of joint VCFs, unless an import is still to run. What it cannot remove is left for its next call. */
export async function removePartedVcfs({
  config,
  db,
  log,
}: Pick<Services, 'config' | 'db' | 'log'>): Promise<void> {
  const folder = join(config.home, PARTED_VCFS.folder);
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith(PARTED_VCFS.prefix));
  if (names.length === 0) return;
  try {
    const pending = await db
      .selectFrom('jobs')
      .innerJoin('samples', 'samples.id', 'jobs.sample_id')
      .select('jobs.id')
      .where('jobs.kind', '=', 'analysis')
      .where('jobs.status', 'in', ACTIVE_TASK_STATUSES)
      .where('samples.import_column', 'is not', null)
      .limit(1)
      .executeTakeFirst();
    if (pending) return;
    // All are renamed first, so that a job which starts now finds each whole or not at all.
    const spent = names.map(() => join(folder, PARTED_VCFS.prefix + randomUUID()));
    await Promise.all(names.map((name, at) => rename(join(folder, name), spent[at]!)));
    for (const path of spent) await rm(path, { recursive: true, force: true });
  } catch (error) {
    log.warn({ err: error }, 'Could not remove the parts of a joint VCF');
  }
}
