import { hasEnded, type jobs } from '../../../core/contract/jobs.js';
import { only } from '../../platform/database/paging.js';
import { digestOf } from '../../platform/digest.js';
import { notFound } from '../../platform/errors.js';
import { selectTasks, taskView, type TaskRow } from '../../platform/jobs/views.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireSample, visibleSamples } from '../access/samples.js';

/** Under the SDK's 60 s, and under the idle limit of common proxies. */
const HOLD_MS = 25_000;
/** How soon a change that another server made is seen. */
const RECHECK_MS = 1000;

async function requireTasks(context: Context, ids: number[]): Promise<TaskRow[]> {
  const samples = visibleSamples(context).select('samples.id');
  const tasks = await selectTasks(context.db)
    .where('id', 'in', ids)
    .where((eb) => eb.or([eb('user_id', '=', context.caller.id), eb('sample_id', 'in', samples)]))
    .orderBy('id')
    .execute();
  const found = new Set(tasks.map(({ id }) => id));
  const missing = ids.find((id) => !found.has(id));
  if (missing) throw notFound('server:job.notFound', missing);
  return tasks;
}

export const jobRoutes: Handlers<typeof jobs> = {
  async watch(context, { ids, seen }, { closed }) {
    const deadline = Date.now() + HOLD_MS;
    let notify = (): void => undefined;
    const unsubscribe = context.jobs.onChange(() => notify());
    try {
      for (;;) {
        // Made before the query, so that a change during it is not missed.
        const change = new Promise<void>((resolve) => {
          notify = resolve;
          setTimeout(resolve, RECHECK_MS).unref();
        });
        const tasks = await requireTasks(context, ids);
        const revision = digestOf(
          tasks.map(({ id, status, stage, attempt }) => [id, status, stage, attempt]),
        );
        if (revision !== seen || tasks.every(hasEnded) || Date.now() > deadline) {
          return { revision, results: tasks.map((task) => taskView(task, context.language)) };
        }
        await change;
        if (closed.aborted) return { revision, results: [] };
      }
    } finally {
      unsubscribe();
    }
  },

  async cancel(context, { id }) {
    const { sample_id } = only(await requireTasks(context, [id]));
    if (sample_id) await requireSample(context, sample_id);
    await context.jobs.cancel(id, context);
    return taskView(only(await requireTasks(context, [id])), context.language);
  },
};
