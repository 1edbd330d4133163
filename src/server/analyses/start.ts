import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import { ACTIVE_TASK_STATUSES } from '../../core/contract/jobs.js';
import type { analyses } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { HttpError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { enqueue } from '../jobs/queue.js';
import { selectTasks, type TaskRow } from '../jobs/views.js';
import { lockSample, requireSample, type SampleRow } from '../samples/access.js';
import { analysisRequest } from './request.js';

export function activeJobOf({ db }: Context, sampleId: number): Promise<TaskRow | undefined> {
  return selectTasks(db)
    .where('sample_id', '=', sampleId)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .executeTakeFirst();
}

function finishedJobOf({ db }: Context, sample: SampleRow): Promise<TaskRow | undefined> {
  const current = db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .select('analyses.job_id')
    .where('annotation_runs.id', '=', sample.annotation_run_id ?? 0);
  return selectTasks(db).where('id', 'in', current).executeTakeFirst();
}

async function jobWithKey(
  { db, caller }: Context,
  sampleId: number,
  key: string,
): Promise<TaskRow | undefined> {
  const job = await selectTasks(db)
    .where('user_id', '=', caller.id)
    .where('idempotency_key', '=', key)
    .executeTakeFirst();
  if (job && job.sample_id !== sampleId) throw new InputError('server:job.keyReused');
  return job;
}

/** Queues an analysis, or finds the one that already answers the request. */
export async function startAnalysis(
  outer: Context,
  { id, force, idempotency_key, ...options }: ParsedInputOf<typeof analyses.start>,
): Promise<{ job: TaskRow; isNew: boolean }> {
  const { payload, digest } = await analysisRequest(outer, await requireSample(outer, id), options);
  const started = await outer.db.transaction().execute(async (db) => {
    const context = { ...outer, db };
    const sample = await lockSample(context, id);
    const repeated = await jobWithKey(context, id, idempotency_key);
    if (repeated) return { job: repeated, isNew: false };

    const active = await activeJobOf(context, id);
    if (active && active.digest !== digest)
      throw new HttpError(409, 'server:sample.busy', { name: sample.name });
    const same = active ?? (force ? undefined : await finishedJobOf(context, sample));
    if (same?.digest === digest) return { job: same, isNew: false };

    const job = await enqueue(context, {
      kind: 'analysis',
      payload,
      threads: payload.job.threads,
      sampleId: id,
      digest,
      idempotencyKey: idempotency_key,
    });
    return { job, isNew: true };
  });
  outer.jobs.wake();
  return started;
}
