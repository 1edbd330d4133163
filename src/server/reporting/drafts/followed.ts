import type { SeriesPoint, SeriesVariant } from '../../../core/contract/series.js';
import type { ReportFacts } from './content.js';

/** The variants of the patient's earlier reports that this one does not include, each as this sample has it. */
export function followedVariants({
  series,
  notes,
}: Pick<ReportFacts, 'notes' | 'series'>): { variant: SeriesVariant; point: SeriesPoint }[] {
  return (series?.variants ?? [])
    .filter(({ id }) => !notes.included.some(({ variant_key }) => variant_key === id))
    .map((variant) => ({ variant, point: variant.points.at(-1)! }));
}
