import type { Reference } from '../../../core/analysis/reference.js';
import { RESULT_FILES } from '../../../pipeline/job.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import { annotateToStorage, type AnnotationOutput } from '../analyses/annotation-step.js';

export interface ReannotationPayload {
  analysisId: number;
  /** Where that analysis's files are in storage. */
  analysisPrefix: string;
  reference: Reference;
  transcripts: string[];
}

export async function run(
  { analysisPrefix, reference, transcripts }: ReannotationPayload,
  workplace: Workplace,
): Promise<AnnotationOutput> {
  const stored = (name: string) => workplace.storage.localPath(`${analysisPrefix}/${name}`);
  workplace.log('Annotating the calls of the earlier analysis again.');
  return annotateToStorage(workplace, {
    calls: await stored(RESULT_FILES.calls),
    provenance: await stored(RESULT_FILES.provenance),
    reference,
    transcripts,
  });
}
