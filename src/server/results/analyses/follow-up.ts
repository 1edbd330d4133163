// A result follows its sample's sex and its normal by itself, with no alignment and no charge.
import { InputError } from '../../../core/errors.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { loadReadSets } from '../../laboratory/samples/read-sets.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { notify, type Events } from '../../platform/events.js';
import type { JobRow } from '../../platform/jobs/kinds.js';
import { enqueue, type Requester } from '../../platform/jobs/queue.js';
import { activeJobOf } from '../../platform/jobs/views.js';
import type { Services } from '../../platform/services.js';
import { referenceOf } from '../genes/annotators.js';
import { isForOtherNormal } from '../published/normal.js';
import { loadResult, lockRow, type Result, storedReadsOf, isReadsFile } from '../published/results.js';
import { hasOtherInputs, sampleDigest } from '../published/sample-digest.js';
import { isForOtherSex } from '../published/sex.js';
import type { AnalysisPayload } from './analysis-task.js';
import { requireMatchingAssays, usableNormal } from './assay.js';

async function queueRedoing(
  context: Requester,
  sample: SampleRow,
  result: Result,
  changed: { sex: boolean; normal: boolean },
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
  const normal = changed.normal ? await usableNormal(db, sample, job) : undefined;
  // The tumour waits for a normal that has no reads yet, or has those of another panel.
  const hasOtherNormal = changed.normal && (normal !== undefined || sample.normal_id === null);
  if (!hasOtherNormal && !changed.sex) return undefined;
  const reference = await referenceOf(context, sample).catch(() => job.reference);
  return enqueue(context, {
    kind: hasOtherNormal ? 'pair' : 'sex',
    payload: {
      ...asked,
      hasOtherNormal,
      normal: hasOtherNormal ? normal : asked.normal,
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
      reads: storedReadsOf(result),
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
export async function queueFollowUp(context: Requester, sampleId: number): Promise<JobRow | undefined> {
  const sample = await lockRow(context.db, sampleId);
  if (sample.status !== 'open' || sample.deleted !== null) return undefined;
  const result = await loadResult(context.db, sample.annotation_run_id);
  if (!result || (await activeJobOf(context, sampleId))) return undefined;
  const changed = {
    sex: await isForOtherSex(context, result, sample.gender),
    normal: await isForOtherNormal(context.db, result, sample),
  };
  return changed.sex || changed.normal ? queueRedoing(context, sample, result, changed) : undefined;
}

/** After a change of the sample's sex, in that transaction or after it. */
export async function followSex(
  services: Services,
  { sampleId, caller }: Events['sexChanged'],
): Promise<void> {
  await runChange({ ...services, caller }, async (context) => {
    const job = await queueFollowUp(context, sampleId);
    // The calls stand, but the rules may filter by inheritance.
    if (!job) await notify(context, 'resultChanged', { sampleId, userId: caller.id });
  });
}

export async function followNormal(
  services: Services,
  { sample, caller }: Events['normalChanged'],
): Promise<void> {
  const context = { ...services, caller };
  await requireMatchingAssays(context, sample).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    // What else stands in the way of an analysis is said when one is asked for.
    if (error.key.startsWith('pairs:')) throw fieldError('normal_id', error.key, error.params);
  });
  await queueFollowUp(context, sample.id);
}

function openResults(db: Database) {
  return db
    .selectFrom('samples')
    .innerJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .innerJoin('jobs', 'jobs.id', 'samples.latest_job_id')
    .select(['samples.id', 'jobs.user_id'])
    .where('samples.status', '=', 'open')
    .where('samples.deleted', 'is', null);
}

async function followEach(services: Services, samples: { id: number; user_id: number }[]): Promise<void> {
  for (const { id, user_id } of samples) {
    const caller = { id: user_id, actingUserId: null };
    await runChange({ ...services, caller }, (context) => queueFollowUp(context, id)).catch(
      (error: unknown) =>
        services.log.error({ err: error, sample: id }, "Could not bring a sample's result up to date"),
    );
  }
}

/** A normal that comes second completes the pairs of the tumours that name it. */
export async function followNewNormal(
  services: Services,
  { sampleId }: Events['resultPublished'],
): Promise<void> {
  await followEach(
    services,
    await openResults(services.db).where('samples.normal_id', '=', sampleId).execute(),
  );
}

/** Finds what a server left when it stopped between a change and its job. One that failed waits for a person. */
export async function followForgotten(services: Services): Promise<void> {
  const behind = await openResults(services.db)
    .where((eb) =>
      eb.or([
        eb.and([
          eb('samples.gender', '!=', eb.ref('analyses.sex')),
          eb.or([eb('depends_on_sex', 'is', null), eb('depends_on_sex', '=', 1)]),
        ]),
        eb(
          eb.fn.coalesce('samples.normal_id', eb.lit(0)),
          '!=',
          eb.fn.coalesce('analyses.normal_id', eb.lit(0)),
        ),
        eb.exists(
          eb
            .selectFrom('analyses as newer')
            .select('newer.id')
            .whereRef('newer.sample_id', '=', 'samples.normal_id')
            .whereRef('newer.id', '>', 'analyses.normal_analysis_id'),
        ),
      ]),
    )
    .where((eb) => eb.or([eb('jobs.kind', 'not in', ['sex', 'pair']), eb('jobs.status', '=', 'done')]))
    .execute();
  await followEach(services, behind);
}
