import type { storages } from '../../../core/contract/storages.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { idsOf } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Scope } from '../access/projects.js';
import { COPY_CHUNK_BYTES } from '../external-files/fetch-file.js';
import { fileViews } from '../files/views.js';

export async function copyProgress(
  context: Scope & Pick<Context, 'language'>,
  objectKeys: string[],
): Promise<OutputOf<typeof storages.progress>> {
  const { db, caller, language } = context;
  const rows = await db
    .selectFrom('files')
    .selectAll()
    .where('owner_id', '=', caller.id)
    .where('storage_key', 'in', objectKeys)
    .execute();
  const jobs = await selectTasks(db)
    .select('steps_done')
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.copy_job_id),
    )
    .execute();
  const files = await fileViews(context, rows);
  return objectKeys.map((key) => {
    const file = files.find(({ object_key }) => object_key === key);
    if (!file) throw notFound('server:file.notFound', key);
    const job = jobs.find(({ id }) => id === rows.find((row) => row.id === file.id)?.copy_job_id);
    const total_chunks = Math.ceil(file.client_size / COPY_CHUNK_BYTES);
    const downloaded_chunks = file.status === 'uploaded' ? total_chunks : (job?.steps_done ?? 0);
    return {
      file,
      downloaded_chunks,
      total_chunks,
      detail: (job && taskView(job, language).error?.detail) ?? null,
    };
  });
}
