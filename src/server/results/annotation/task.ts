import type { Reference } from '../../../core/analysis/reference.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import { annotateToStorage, type AnnotationOutput } from '../analyses/annotation-step.js';
import type { DepthSource } from '../analyses/depth-step.js';
import { filesInStorage, type TumourSource } from '../analyses/tumour-step.js';

export interface ReannotationPayload {
  analysisId: number;
  /** Where that analysis's files are in storage. */
  analysisPrefix: string;
  reference: Reference;
  transcripts: string[];
  depth?: DepthSource;
  tumour?: TumourSource;
}

export async function run(
  { analysisPrefix, reference, transcripts, depth, tumour }: ReannotationPayload,
  workplace: Workplace,
): Promise<AnnotationOutput> {
  const stored = (name: string) => workplace.storage.localPath(`${analysisPrefix}/${name}`);
  workplace.log('Annotating the calls of the earlier analysis again.');
  return annotateToStorage(workplace, {
    pathOf: stored,
    depth,
    tumour: tumour && { ...tumour, find: filesInStorage(workplace, analysisPrefix) },
    reference,
    transcripts,
  });
}
