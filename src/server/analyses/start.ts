import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import { ACTIVE_TASK_STATUSES } from '../../core/contract/jobs.js';
import type { analyses } from '../../core/contract/samples.js';
import { InputError } from '../../core/errors.js';
import { charge } from '../billing/account.js';
import { holdFiles } from '../files/remove.js';
import { analysisBytes, requireSpace } from '../files/space.js';
import { HttpError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { interpretSample } from '../interpretation/interpret.js';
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

/** The job that is under way or finished with this very request. Another that is under way must end first. */
export async function jobThatAnswers(
  context: Context,
  sample: SampleRow,
  digest: string,
  force: boolean,
): Promise<TaskRow | undefined> {
  const active = await activeJobOf(context, sample.id);
  if (active && active.digest !== digest)
    throw new HttpError(409, 'server:sample.busy', { name: sample.name });
  const job = active ?? (force ? undefined : await finishedJobOf(context, sample));
  return job?.digest === digest ? job : undefined;
}

/** Queues an analysis and charges for it, both or neither; or finds the one that already answers the request. */
export async function startAnalysis(
  outer: Context,
  { id, force, idempotency_key, max_price, ...options }: ParsedInputOf<typeof analyses.start>,
): Promise<{ job: TaskRow; isNew: boolean; chargedKopecks: number }> {
  const { payload, digest, fileIds, processing, resources } = await analysisRequest(
    outer,
    await requireSample(outer, id),
    options,
  );
  const started = await outer.db.transaction().execute(async (db) => {
    const context = { ...outer, db };
    const sample = await lockSample(context, id);
    const same =
      (await jobWithKey(context, id, idempotency_key)) ??
      (await jobThatAnswers(context, sample, digest, force));
    // The calls stand, but the report settings or the databases may have changed.
    if (same?.status === 'done') await interpretSample(context, id, context.caller.id);
    if (same) return { job: same, isNew: false, chargedKopecks: 0 };

    await requireSpace(context, analysisBytes([processing.bytes]));
    await holdFiles(db, fileIds);
    const { threads } = payload.job;
    const job = await enqueue(context, {
      kind: 'analysis',
      payload,
      threads,
      resources,
      sampleId: id,
      digest,
      idempotencyKey: idempotency_key,
    });
    return { job, isNew: true, chargedKopecks: await charge(context, job.id, processing, max_price) };
  });
  outer.jobs.wake();
  return started;
}
