import { updateCarrierIndexSoon } from '../cohort/index-upkeep.js';
import type { Database } from '../database/open.js';
import { toJson } from '../database/values.js';
import { interpretSample } from '../interpretation/interpret.js';
import type { JobKind } from '../jobs/kinds.js';
import type { AnalysisOutput, AnalysisPayload } from '../worker/analysis.js';
import type { AnnotationOutput } from '../worker/annotation.js';

/** Adds an annotation run, and makes it the result that its sample shows. */
export async function publishAnnotation(
  db: Database,
  of: { sampleId: number; analysisId: number; jobId: number; finished: string },
  output: AnnotationOutput,
): Promise<void> {
  const run = await db
    .insertInto('annotation_runs')
    .values({
      uuid: output.uuid,
      analysis_id: of.analysisId,
      job_id: of.jobId,
      storage_prefix: output.prefix,
      files: toJson(output.files),
      schema_version: output.schemaVersion,
      columns: toJson(output.columns),
      sources: toJson(output.sources),
      not_loaded: toJson(output.notLoaded),
      variants_count: output.variantsCount,
      created: of.finished,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await db.updateTable('samples').set({ annotation_run_id: run.id }).where('id', '=', of.sampleId).execute();
}

export const analysisJob: JobKind<AnalysisPayload, AnalysisOutput> = {
  async publish(db, { job, payload, output, finished, services }) {
    const sampleId = job.sample_id ?? 0;
    const analysis = await db
      .insertInto('analyses')
      .values({
        sample_id: sampleId,
        job_id: job.id,
        sample_digest: payload.sampleDigest,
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
      db,
      { sampleId, analysisId: analysis.id, jobId: job.id, finished },
      output.annotation,
    );
    await interpretSample({ ...services, db }, sampleId, job.user_id);
  },
  published: updateCarrierIndexSoon,
};
