// Copy number is called by itself, with no alignment and no charge, whenever a sample has better references than it had.
// A tumour's background and biomarkers come in the same job.
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { requireSample, type SampleRow } from '../../laboratory/access/samples.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { Events } from '../../platform/events.js';
import type { JobKind } from '../../platform/jobs/kinds.js';
import { enqueue } from '../../platform/jobs/queue.js';
import { activeJobOf, selectTasks, type TaskRow } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import type { AnalysisPayload } from '../analyses/analysis-task.js';
import type { AnnotationOutput } from '../analyses/annotation-step.js';
import { reannotationJob } from '../annotation/publish.js';
import type { ReannotationPayload } from '../annotation/task.js';
import { referenceOf } from '../genes/annotators.js';
import { loadResult, lockRow, type AnalysedSample } from '../published/results.js';
import { withWaiting } from '../published/waiting.js';
import { batchesUnderWay, batchOf, countedResults, countKeysOf, type CountedResult } from './queries.js';
import { PanelResults, referencesFor } from './references.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    copy_number: ReannotationPayload;
  }
}

async function latestJobOf(db: Database, { latest_job_id }: SampleRow): Promise<TaskRow | undefined> {
  return selectTasks(db)
    .where('id', '=', latest_job_id ?? 0)
    .executeTakeFirst();
}

/** One that has failed or was cancelled waits for a person. */
export async function hasFailedCalling(db: Database, sample: SampleRow): Promise<boolean> {
  const job = await latestJobOf(db, sample);
  return job?.kind === 'copy_number' && job.status === 'error';
}

function queueCalling(
  services: Services,
  own: CountedResult,
  references: CountedResult[],
  isAsked: boolean,
): Promise<void> {
  return runChange(services, async (services) => {
    const { db } = services;
    const sample = await withWaiting(db, await lockRow(db, own.sampleId));
    const result = await loadResult(db, sample.annotation_run_id);
    if (result?.run.id !== own.annotationRunId || (await activeJobOf(services, sample.id))) return;
    if (!isAsked && (await hasFailedCalling(db, sample))) return;
    const earlier = await db
      .selectFrom('jobs')
      .selectAll()
      .where('id', '=', result.analysis.job_id)
      .executeTakeFirstOrThrow();
    const { job } = fromJson(earlier.payload) as AnalysisPayload;
    const offered = references.map(({ sampleId, prefix, sex, family, basis }) => ({
      sampleId,
      prefix,
      sex,
      family,
      isTumour: basis !== undefined,
    }));
    const payload = {
      analysisId: own.analysisId,
      analysisPrefix: own.prefix,
      reference: await referenceOf(services, sample).catch(() => job.reference),
      transcripts: job.panel.transcripts,
      ...(own.basis
        ? { tumour: { basis: own.basis, references: offered } }
        : { depth: { sex: own.sex, references: offered } }),
    };
    const caller = { id: earlier.user_id, actingUserId: null };
    await enqueue({ ...services, caller }, { kind: 'copy_number', payload, threads: 1, sampleId: sample.id });
  });
}

/** `asked` do not wait for the rest of their batch, and are tried again after a failure. */
async function queueDue(
  services: Services,
  countKeys: string[],
  isChosen: (result: CountedResult) => boolean,
  asked: number[] = [],
): Promise<void> {
  const underWay = await batchesUnderWay(services.db);
  for (const key of countKeys) {
    const panel = new PanelResults(await countedResults(services.db, key));
    for (const own of panel.results) {
      const isAsked = asked.includes(own.sampleId);
      if ((isAsked || (isChosen(own) && !underWay.has(batchOf(own)))) && panel.isDue(own))
        await queueCalling(services, own, referencesFor(own, panel.results), isAsked);
    }
  }
}

/** A new analysis is a reference for others too, among them signed cases that had too few. */
export async function callAfterResult(
  services: Services,
  { sampleId, jobKind }: Events['resultPublished'],
): Promise<void> {
  const isChosen = (result: CountedResult) => jobKind === 'analysis' || result.sampleId === sampleId;
  await queueDue(services, await countKeysOf(services.db, [sampleId]), isChosen);
}

export async function followPurity(services: Services, { sampleId }: Events['purityChanged']): Promise<void> {
  await queueDue(services, await countKeysOf(services.db, [sampleId]), () => false, [sampleId]);
}

/** Finds what a failed last analysis, a changed pedigree or a stopped server has left. */
export async function callForgotten(services: Services): Promise<void> {
  await queueDue(services, await countKeysOf(services.db, 'open'), ({ isOpen }) => isOpen);
}

/** Gives the tasks that these samples now have under way. */
export async function callNow(context: Context, ids: number[]): Promise<TaskRow[]> {
  for (const id of ids) await requireSample(context, id);
  await queueDue(context, await countKeysOf(context.db, ids), () => false, ids);
  return selectTasks(context.db)
    .where('sample_id', 'in', ids)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .execute();
}

export async function isCallingDue(db: Database, { sample, analysis }: AnalysedSample): Promise<boolean> {
  if (analysis.count_key === null) return false;
  const panel = new PanelResults(await countedResults(db, analysis.count_key));
  const own = panel.results.find(({ sampleId }) => sampleId === sample.id);
  return own !== undefined && panel.isDue(own);
}

export const copyNumberJob: JobKind<ReannotationPayload, AnnotationOutput> = {
  ...reannotationJob,
  queueMissed: callForgotten,
};
