import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson, type Json } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import type { FileRow } from './files.js';
import { asUpload } from './uploads.js';

/** A job's payload names the storage key of every file that it reads. */
export async function isNeededByJob(db: Database, key: string): Promise<boolean> {
  const job = await db
    .selectFrom('jobs')
    .select('id')
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .where('payload', 'like', `%"${key}%` as Json<unknown>)
    .executeTakeFirst();
  return job !== undefined;
}

/** In the transaction that queues a job: its files cannot be deleted before that ends, and must still be there. */
export async function holdFiles(db: Database, ids: number[]): Promise<void> {
  const held = await db
    .updateTable('files')
    .set((eb) => ({ status: eb.ref('status') }))
    .where('id', 'in', [0, ...ids])
    .returning(['name', 'status'])
    .execute();
  const gone = held.find(({ status }) => status !== 'uploaded');
  if (gone) throw new HttpError(409, 'server:file.deleted', { file: gone.name });

  // A link reads its storage anew each time, with the rights of whoever saved it.
  const revoked = await db
    .selectFrom('files')
    .innerJoin('external_storages', 'external_storages.id', 'files.external_storage_id')
    .leftJoin('external_storage_users', (join) =>
      join.onRef('storage_id', '=', 'external_storages.id').onRef('user_id', '=', 'files.owner_id'),
    )
    .select('files.name')
    .where('files.id', 'in', [0, ...ids])
    .whereRef('files.owner_id', '!=', 'external_storages.owner_id')
    .where('user_id', 'is', null)
    .executeTakeFirst();
  if (revoked) throw new HttpError(409, 'server:file.linkRevoked', { file: revoked.name });
}

/** Frees a file's bytes. Its row stays, so that samples still say what they came from. A linked file is only forgotten. */
export async function removeFile(
  { db, storage }: Services,
  file: FileRow,
  status: 'deleted' | 'error' = 'deleted',
): Promise<void> {
  await runChange({ db }, async ({ db: trx }) => {
    await trx.updateTable('files').set({ status, external: null }).where('id', '=', file.id).execute();
    if (await isNeededByJob(trx, file.storage_key))
      throw new HttpError(409, 'server:file.inUse', { file: file.name });
  });
  if (file.upload_id && file.status === 'uploading') await storage.abortUpload(asUpload(file));
  await storage.remove(file.storage_key);
}

/** Frees the aligned reads of all a sample's analyses. Calls, QC and coverage stay. */
export async function removeAlignments({ db, storage }: Services, sampleId: number): Promise<void> {
  const isReads = (name: string) => name.startsWith(RESULT_FILES.reads);
  for (const analysis of await db
    .selectFrom('analyses')
    .select(['id', 'files', 'storage_prefix'])
    .where('sample_id', '=', sampleId)
    .execute()) {
    const names = fromJson(analysis.files);
    await db
      .updateTable('analyses')
      .set({ files: toJson(names.filter((name) => !isReads(name))) })
      .where('id', '=', analysis.id)
      .execute();
    for (const name of names.filter(isReads)) await storage.remove(`${analysis.storage_prefix}/${name}`);
  }
}
