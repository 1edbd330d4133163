import { isNeededByJob } from '../../laboratory/files/queries.js';
import { finishRemovals, removeLater } from '../../laboratory/files/removals.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { isReadsFile, lockRow } from '../published/results.js';
import { removeBamCopy } from './bam-copies.js';

type Remover = Pick<Services, 'clock' | 'config' | 'db' | 'storage'>;

const analysesOf = (db: Database, sampleId: number) =>
  db
    .selectFrom('analyses')
    .select(['id', 'files', 'storage_prefix'])
    .where('sample_id', '=', sampleId)
    .execute();

/** A tumour's job names its normal's reads, and a job that follows the sex names the sample's own. */
export async function areAlignmentsInUse(db: Database, sampleId: number): Promise<boolean> {
  for (const { storage_prefix } of await analysesOf(db, sampleId))
    if (await isNeededByJob(db, `${storage_prefix}"`)) return true;
  return false;
}

/** Takes the aligned reads out of all a sample's analyses. Calls, QC and coverage stay. `finishRemovals` frees the bytes. */
export async function dropAlignments(services: Remover, sampleId: number): Promise<void> {
  const { db, config } = services;
  for (const { id, files, storage_prefix } of await analysesOf(db, sampleId)) {
    const reads = fromJson(files).filter(isReadsFile);
    if (reads.length === 0) continue;
    await db
      .updateTable('analyses')
      .set({
        files: toJson(fromJson(files).filter((name) => !isReadsFile(name))),
        cram_genome: null,
        cram_reference: null,
        reads_removed: now(services),
        reads_bytes: 0,
      })
      .where('id', '=', id)
      .execute();
    await removeLater(
      db,
      reads.map((name) => `${storage_prefix}/${name}`),
    );
    await removeBamCopy(config.home, storage_prefix);
  }
}

/** At a person's wish. */
export async function removeAlignments(services: Remover, sampleId: number): Promise<void> {
  await runChange(services, async (services) => {
    const { name } = await lockRow(services.db, sampleId);
    if (await areAlignmentsInUse(services.db, sampleId)) throw new HttpError(409, 'disk:inUse', { name });
    await dropAlignments(services, sampleId);
  });
  await finishRemovals(services);
}
