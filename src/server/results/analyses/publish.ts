import { VERSION } from '../../../core/node/package.js';
import { CRAM_FILES } from '../../../pipeline/reads/cram.js';
import type { Tables } from '../../platform/database/tables.js';
import { toJson, toBit } from '../../platform/database/values.js';
import { notify } from '../../platform/events.js';
import type { FinishedJob, JobKind, JobKindName, JobRow } from '../../platform/jobs/kinds.js';
import type { Services } from '../../platform/services.js';
import { lockRow, isReadsFile } from '../published/results.js';
import { setOrHold } from '../published/waiting.js';
import type { AnalysisOutput, AnalysisPayload } from './analysis-task.js';
import type { AnnotationOutput } from './annotation-step.js';
import { followForgotten, queueFollowUp } from './follow-up.js';
import { removePartedVcfs } from './parted-vcfs.js';
import type { RedoPayload } from './redo-task.js';

declare module '../../platform/events.js' {
  interface Events {
    /** In a transaction that has locked the sample: its result, or what the rules make of it, may be another. */
    resultChanged: { sampleId: number; userId: number };
    /** In the transaction that adds a result. A closed sample's waits beside the signed one. */
    resultAdded: { sampleId: number; job: JobRow; resultUuid: string; isWaiting: boolean };
    /** After the transaction that added a result. */
    resultPublished: { sampleId: number; jobKind: JobKindName };
  }
}

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    analysis: AnalysisPayload;
    sex: RedoPayload;
    pair: RedoPayload;
  }
}

/** Adds an annotation run, which an open sample then shows, and which waits beside a closed one's. */
export async function publishAnnotation(
  services: Services,
  of: { job: JobRow; analysisId: number; finished: string },
  output: AnnotationOutput,
): Promise<void> {
  const { db } = services;
  const { job } = of;
  const sample = await lockRow(db, job.sample_id ?? 0);
  const run = await db
    .insertInto('annotation_runs')
    .values({
      uuid: output.uuid,
      analysis_id: of.analysisId,
      job_id: job.id,
      storage_prefix: output.prefix,
      files: toJson(output.files),
      schema_version: output.schemaVersion,
      columns: toJson(output.columns),
      sources: toJson(output.sources),
      not_loaded: toJson(output.notLoaded),
      copy_number: output.copyNumber ? toJson(output.copyNumber) : null,
      variants_count: output.variantsCount,
      varya: VERSION,
      created: of.finished,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await setOrHold(db, sample, { annotation_run_id: run.id });
  await notify(services, 'resultChanged', { sampleId: sample.id, userId: job.user_id });
  const isWaiting = sample.status !== 'open';
  await notify(services, 'resultAdded', { sampleId: sample.id, job, resultUuid: output.uuid, isWaiting });
  // The sex or the normal may have been changed while the job ran.
  await queueFollowUp(
    { ...services, caller: { id: job.user_id, actingUserId: job.acting_user_id } },
    sample.id,
  );
}

export const announceResult = (services: Services, job: JobRow): Promise<void> =>
  notify(services, 'resultPublished', { sampleId: job.sample_id ?? 0, jobKind: job.kind });

type Done = FinishedJob<AnalysisPayload, AnalysisOutput>;

type Origin = Pick<Tables['analyses'], 'reads_analysis_id' | 'varya'> & { reads_removed?: string | null };

async function publishAnalysis(services: Services, done: Done, origin: Origin): Promise<void> {
  const { db } = services;
  const { job, payload, output, finished } = done;
  const { reference } = payload.job;
  const hasCram = output.files.includes(CRAM_FILES.reads);
  const analysis = await db
    .insertInto('analyses')
    .values({
      sample_id: job.sample_id ?? 0,
      job_id: job.id,
      sample_digest: payload.sampleDigest,
      sex: payload.job.sample.sex,
      ...origin,
      normal_id: payload.normal?.sampleId,
      normal_analysis_id: payload.normal?.analysisId,
      is_paired: toBit(payload.normal !== undefined || output.hasOrigins === true),
      assembly: payload.job.reference.assembly,
      profile: payload.job.profile,
      panel_id: payload.panelId,
      panel_name: payload.job.panel.name,
      panel_settings: toJson(payload.panelSettings),
      storage_prefix: output.prefix,
      files: toJson(output.files),
      ...(hasCram && { cram_genome: reference.fasta.sha256, cram_reference: reference.name }),
      count_key: output.countKey,
      qc_summary: toJson(output.qc),
      lift: output.lift && toJson(output.lift),
      created: finished,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  for (const [key, sha256] of Object.entries(output.checksums)) {
    await db.updateTable('files').set({ sha256 }).where('storage_key', '=', key).execute();
  }
  await publishAnnotation(services, { job, analysisId: analysis.id, finished }, output.annotation);
}

export const analysisJob: JobKind<AnalysisPayload, AnalysisOutput> = {
  publish: (services, done) => publishAnalysis(services, done, { reads_analysis_id: null, varya: VERSION }),
  async published(services, job) {
    await announceResult(services, job);
    await removePartedVcfs(services);
  },
  // After a last import that failed or was cancelled.
  queueMissed: removePartedVcfs,
};

export const pairJob: JobKind<RedoPayload, AnalysisOutput> = {
  async publish(services, done) {
    const { earlier, reads } = done.payload;
    // It keeps most of the earlier analysis, and so that one's faults.
    const { varya, removed } = await services.db
      .selectFrom('analyses')
      .leftJoin('analyses as holder', 'holder.id', 'analyses.reads_analysis_id')
      .select(({ fn }) => [
        'analyses.varya',
        fn.coalesce('holder.reads_removed', 'analyses.reads_removed').as('removed'),
      ])
      .where('analyses.storage_prefix', '=', earlier.prefix)
      .executeTakeFirstOrThrow();
    await publishAnalysis(services, done, {
      reads_analysis_id: reads?.analysisId ?? null,
      reads_removed: done.output.files.some(isReadsFile) ? null : removed,
      varya,
    });
  },
  published: announceResult,
};

/** Its search for missed work covers pairs too. */
export const sexJob: typeof pairJob = { ...pairJob, queueMissed: followForgotten };
