import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import type { Context } from '../../platform/requests/handler.js';

export function countOwnActiveTasks({
  db,
  caller,
}: Pick<Context, 'caller' | 'db'>): Promise<{ task_in_progress: number }> {
  return db
    .selectFrom('jobs')
    .select((eb) => eb.fn.countAll<number>().as('task_in_progress'))
    .where('user_id', '=', caller.id)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .executeTakeFirstOrThrow();
}
