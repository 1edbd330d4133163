import { publishAnnotation } from '../analyses/publish.js';
import { updateCarrierIndexSoon } from '../../review/cohort/index-upkeep.js';
import type { JobKind } from '../../platform/jobs/kinds.js';
import type { AnnotationOutput } from '../../worker/annotation.js';
import type { ReannotationPayload } from '../../worker/reannotation.js';

/** Decisions need no moving: they are kept under the sample and the variant's key, not under the run. */
export const reannotationJob: JobKind<ReannotationPayload, AnnotationOutput> = {
  publish: (db, { job, payload: { analysisId }, output, finished, services }) =>
    publishAnnotation({ ...services, db }, { job, analysisId, finished }, output),
  published: updateCarrierIndexSoon,
};
