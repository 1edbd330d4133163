import { publishAnnotation } from '../analyses/publish.js';
import { updateCarrierIndexSoon } from '../cohort/index-upkeep.js';
import { interpretSample } from '../interpretation/interpret.js';
import type { JobKind } from '../jobs/kinds.js';
import type { AnnotationOutput } from '../worker/annotation.js';
import type { ReannotationPayload } from '../worker/reannotation.js';

/** Decisions need no moving: they are kept under the sample and the variant's key, not under the run. */
export const reannotationJob: JobKind<ReannotationPayload, AnnotationOutput> = {
  async publish(db, { job, payload: { analysisId }, output, finished, services }) {
    const sampleId = job.sample_id ?? 0;
    await publishAnnotation(db, { sampleId, analysisId, jobId: job.id, finished }, output);
    await interpretSample({ ...services, db }, sampleId, job.user_id);
  },
  published: updateCarrierIndexSoon,
};
