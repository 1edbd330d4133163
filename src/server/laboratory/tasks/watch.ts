import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { hasEnded, type jobs } from '../../../core/contract/jobs.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { digestOf } from '../../platform/digest.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Scope } from '../access/projects.js';
import { requireTasks } from './queries.js';

/** Under the SDK's 60 s, and under the idle limit of common proxies. */
const HOLD_MS = 25_000;

/** How soon a change that another server made is seen. */
const RECHECK_MS = 1000;

/** Answers once the tasks differ from the revision that the client has `seen`, or when it has waited long enough. */
export async function watchTasks(
  context: Scope & Pick<Context, 'jobs' | 'language'>,
  { ids, seen }: ParsedInputOf<typeof jobs.watch>,
  closed: AbortSignal,
): Promise<OutputOf<typeof jobs.watch>> {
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
        tasks.map(({ id, status, stage, attempt, parts, steps_done }) => [
          id,
          status,
          stage,
          attempt,
          parts && steps_done,
        ]),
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
}
