import { API_PREFIX } from '../../../core/contract/endpoint.js';
import type { Export } from '../../../core/contract/exports.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import { idsOf, only } from '../../platform/database/paging.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { ExportRow } from './queries.js';

export async function exportViews(
  { db, language, origin }: Pick<Context, 'db' | 'language' | 'origin'>,
  rows: ExportRow[],
): Promise<Export[]> {
  const jobs = await selectTasks(db)
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.job_id),
    )
    .execute();
  return rows.map(({ id, name, content, created, size, storage_key, job_id }) => {
    const task = taskView(only(jobs.filter((job) => job.id === job_id)), language);
    // The row was read first, and its job may have ended since.
    const isPending = task.status === 'running' || (task.status === 'done' && !storage_key);
    const status = isPending ? 'running' : hasEnded(task) ? (task.status as 'done' | 'error') : 'created';
    const url = storage_key && `${origin}${API_PREFIX}files/exports/${id}/download/`;
    return { id, name, content, created, size, status, url, task };
  });
}

export async function exportView(
  context: Pick<Context, 'db' | 'language' | 'origin'>,
  row: ExportRow,
): Promise<Export> {
  return only(await exportViews(context, [row]));
}
