// A result follows its sample's sex by itself, with no alignment and no charge.
import type { SampleRow } from '../../laboratory/access/samples.js';
import { loadReadSets } from '../../laboratory/samples/read-sets.js';
import { runChange } from '../../platform/database/change.js';
import { fromJson } from '../../platform/database/values.js';
import { notify, type Events } from '../../platform/events.js';
import type { JobRow } from '../../platform/jobs/kinds.js';
import { enqueue, type Requester } from '../../platform/jobs/queue.js';
import { activeJobOf } from '../../platform/jobs/views.js';
import type { Services } from '../../platform/services.js';
import { referenceOf } from '../genes/annotators.js';
import { isReadsFile, loadResult, lockRow, type Result } from '../published/results.js';
import { hasOtherInputs, sampleDigest } from '../published/sample-digest.js';
import { isForOtherSex } from '../published/sex.js';
import type { AnalysisPayload } from './analysis-task.js';

function readsOf({ analysis, reads = analysis }: Result) {
  return fromJson(reads.files).some(isReadsFile)
    ? { analysisId: reads.id, prefix: reads.storage_prefix }
    : null;
}

async function queueRedoing(
  context: Requester,
  sample: SampleRow,
  result: Result,
): Promise<JobRow | undefined> {
  const { db } = context;
  const { analysis } = result;
  const readSets = (await loadReadSets(db, [sample.id])).get(sample.id) ?? [];
  // Other reads need an analysis, which a person asks for and pays for.
  if (hasOtherInputs(sample, readSets, analysis)) return undefined;
  const earlier = await db
    .selectFrom('jobs')
    .selectAll()
    .where('id', '=', analysis.job_id)
    .executeTakeFirstOrThrow();
  const { job, ...asked } = fromJson(earlier.payload) as AnalysisPayload;
  const reference = await referenceOf(context, sample).catch(() => job.reference);
  return enqueue(context, {
    kind: 'sex',
    payload: {
      ...asked,
      job: {
        ...job,
        sample: { ...job.sample, sex: sample.gender },
        reference: { ...job.reference, sources: reference.sources },
      },
      sampleDigest: sampleDigest(sample, readSets),
      earlier: {
        prefix: analysis.storage_prefix,
        files: fromJson(analysis.files).filter((name) => !isReadsFile(name)),
      },
      reads: readsOf(result),
    },
    threads: earlier.threads,
    resources: {
      memoryMb: earlier.memory_mb,
      timeMinutes: earlier.time_minutes ?? undefined,
      partition: earlier.partition_name ?? undefined,
    },
    sampleId: sample.id,
    // It goes on answering the request that the analysis answered.
    digest: earlier.digest ?? undefined,
  });
}

/** In a transaction. Gives the job, if one is needed. A job that is under way calls this again when it ends. */
export async function queueSexJob(context: Requester, sampleId: number): Promise<JobRow | undefined> {
  const sample = await lockRow(context.db, sampleId);
  if (sample.status !== 'open' || sample.deleted !== null) return undefined;
  const result = await loadResult(context.db, sample.annotation_run_id);
  if (!result || (await activeJobOf(context, sampleId))) return undefined;
  return (await isForOtherSex(context, result, sample.gender))
    ? queueRedoing(context, sample, result)
    : undefined;
}

/** After a change of the sample's sex, in that transaction or after it. */
export async function followSex(
  services: Services,
  { sampleId, caller }: Events['sexChanged'],
): Promise<void> {
  await runChange({ ...services, caller }, async (context) => {
    const job = await queueSexJob(context, sampleId);
    // The calls stand, but the rules may filter by inheritance.
    if (!job) await notify(context, 'resultChanged', { sampleId, userId: caller.id });
  });
}

/** Finds what a server left when it stopped between a change and its job. One that failed waits for a person. */
export async function followForgottenSexes(services: Services): Promise<void> {
  const behind = await services.db
    .selectFrom('samples')
    .innerJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .innerJoin('jobs', 'jobs.id', 'samples.latest_job_id')
    .select(['samples.id', 'jobs.user_id'])
    .whereRef('samples.gender', '!=', 'analyses.sex')
    .where((eb) => eb.or([eb('depends_on_sex', 'is', null), eb('depends_on_sex', '=', 1)]))
    .where('samples.status', '=', 'open')
    .where('samples.deleted', 'is', null)
    .where((eb) => eb.or([eb('jobs.kind', '!=', 'sex'), eb('jobs.status', '=', 'done')]))
    .execute();
  for (const { id, user_id } of behind) {
    const caller = { id: user_id, actingUserId: null };
    await runChange({ ...services, caller }, (context) => queueSexJob(context, id)).catch((error: unknown) =>
      services.log.error({ err: error, sample: id }, "Could not follow a sample's sex"),
    );
  }
}
