import type { GeneDisease } from '../../../core/contract/gene-diseases.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from './annotators.js';

/** By gene symbol, from the sources that the sample's reference has now. Empty where none is loaded. */
export function geneDiseases(
  services: Pick<Services, 'db' | 'config' | 'storage'>,
  sample: SampleRow,
  symbols: readonly string[],
): Promise<Map<string, GeneDisease[]>> {
  return withSampleAnnotator(services, sample, (annotator) =>
    Promise.resolve(new Map(symbols.map((symbol) => [symbol, annotator.diseasesOf(symbol) ?? []]))),
  );
}
