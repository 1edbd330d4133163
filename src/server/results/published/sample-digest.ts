import type { ReadSetIds } from '../../../core/contract/samples.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { digestOf } from '../../platform/digest.js';
import type { Result } from './results.js';

/** What of a sample decides its result. */
export function sampleDigest(
  { type_vc, type_hs, gender, is_control, import_file_id, import_column, import_further }: SampleRow,
  readSets: ReadSetIds[],
): string {
  const imported = [import_file_id, import_column, ...(import_further ? [import_further] : [])];
  return digestOf([type_vc, type_hs, gender, is_control, readSets, ...imported]);
}

/** Whether more than the sex has changed since the analysis. */
export function hasOtherInputs(
  sample: SampleRow,
  readSets: ReadSetIds[],
  analysis: Result['analysis'],
): boolean {
  return sampleDigest({ ...sample, gender: analysis.sex }, readSets) !== analysis.sample_digest;
}
