import { notFound } from '../../platform/errors.js';
import { selectTasks, type TaskRow } from '../../platform/jobs/views.js';
import type { Scope } from '../access/projects.js';
import { visibleSamples } from '../access/samples.js';

export async function requireTasks(context: Scope, ids: number[]): Promise<TaskRow[]> {
  const { id: userId, limits } = context.caller;
  const samples = visibleSamples(context).select('samples.id');
  const tasks = await selectTasks(context.db)
    .where('id', 'in', ids)
    .where((eb) => eb.or([...(limits ? [] : [eb('user_id', '=', userId)]), eb('sample_id', 'in', samples)]))
    .orderBy('id')
    .execute();
  const found = new Set(tasks.map(({ id }) => id));
  const missing = ids.find((id) => !found.has(id));
  if (missing) throw notFound('server:job.notFound', missing);
  return tasks;
}
