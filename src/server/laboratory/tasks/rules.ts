import { only } from '../../platform/database/paging.js';
import type { TaskRow } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireSample } from '../access/samples.js';
import { requireTasks } from './queries.js';

export async function cancelTask(context: Context, id: number): Promise<TaskRow> {
  const { sample_id } = only(await requireTasks(context, [id]));
  if (sample_id) await requireSample(context, sample_id);
  await context.jobs.cancel(id, context);
  return only(await requireTasks(context, [id]));
}
