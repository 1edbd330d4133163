import type { JobKind } from '../../platform/jobs/kinds.js';
import type { AnnotationOutput } from '../analyses/annotation-step.js';
import { announceResult, publishAnnotation } from '../analyses/publish.js';
import type { ReannotationPayload } from './task.js';

declare module '../../platform/jobs/kinds.js' {
  interface JobPayloads {
    reannotation: ReannotationPayload;
  }
}

/** Decisions need no moving: they are kept under the sample and the variant's key, not under the run. */
export const reannotationJob: JobKind<ReannotationPayload, AnnotationOutput> = {
  publish: (services, { job, payload: { analysisId }, output, finished }) =>
    publishAnnotation(services, { job, analysisId, finished }, output),
  published: announceResult,
};
