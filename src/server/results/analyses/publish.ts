import { VERSION } from '../../../core/node/package.js';
import { updateCarrierIndexSoon } from '../../review/cohort/index-upkeep.js';
import type { Database } from '../../platform/database/open.js';
import { toJson } from '../../platform/database/values.js';
import { interpretSample } from '../../review/interpretation/interpret.js';
import type { JobKind, JobRow } from '../../platform/jobs/kinds.js';
import type { Services } from '../../platform/services.js';
import type { AnalysisOutput, AnalysisPayload } from '../../worker/analysis.js';
import type { AnnotationOutput } from '../../worker/annotation.js';
import type { SexPayload } from '../../worker/sex.js';
import { queueSexJob } from './follow-sex.js';
import { lockRow } from './results.js';
import type { AnalysisTables } from './tables.js';
import { setOrHold } from './waiting.js';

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
      variants_count: output.variantsCount,
      varya: VERSION,
      created: of.finished,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await setOrHold(db, sample, { annotation_run_id: run.id });
  await interpretSample(services, sample.id, job.user_id);
  // The sex may have been changed while the job ran.
  await queueSexJob(
    { ...services, caller: { id: job.user_id, actingUserId: job.acting_user_id } },
    sample.id,
  );
}

type Done = Parameters<JobKind<AnalysisPayload, AnalysisOutput>['publish']>[1];

type Origin = Pick<AnalysisTables['analyses'], 'reads_analysis_id' | 'varya'>;

async function publishAnalysis(db: Database, done: Done, origin: Origin): Promise<void> {
  const { job, payload, output, finished } = done;
  const analysis = await db
    .insertInto('analyses')
    .values({
      sample_id: job.sample_id ?? 0,
      job_id: job.id,
      sample_digest: payload.sampleDigest,
      sex: payload.job.sample.sex,
      ...origin,
      assembly: payload.job.reference.assembly,
      profile: payload.job.profile,
      panel_id: payload.panelId,
      panel_name: payload.job.panel.name,
      panel_settings: toJson(payload.panelSettings),
      storage_prefix: output.prefix,
      files: toJson(output.files),
      qc_summary: toJson(output.qc),
      created: finished,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  for (const [key, sha256] of Object.entries(output.checksums)) {
    await db.updateTable('files').set({ sha256 }).where('storage_key', '=', key).execute();
  }
  await publishAnnotation(
    { ...done.services, db },
    { job, analysisId: analysis.id, finished },
    output.annotation,
  );
}

export const analysisJob: JobKind<AnalysisPayload, AnalysisOutput> = {
  publish: (db, done) => publishAnalysis(db, done, { reads_analysis_id: null, varya: VERSION }),
  published: updateCarrierIndexSoon,
};

export const sexJob: JobKind<SexPayload, AnalysisOutput> = {
  async publish(db, done) {
    const { earlier, reads } = done.payload;
    // It keeps most of the earlier analysis, and so that one's faults.
    const { varya } = await db
      .selectFrom('analyses')
      .select('varya')
      .where('storage_prefix', '=', earlier.prefix)
      .executeTakeFirstOrThrow();
    await publishAnalysis(db, done, { reads_analysis_id: reads?.analysisId ?? null, varya });
  },
  published: updateCarrierIndexSoon,
};
