import type { SeriesPoint, SeriesVariant } from '../../../core/contract/series.js';
import type { Allele } from '../../../core/variants/variant.js';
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

/** An earlier report's variants that this sample may still have, under the calling threshold. */
export function residualVariants(facts: ReportFacts): (Allele & { id: string })[] {
  return followedVariants(facts).flatMap(({ variant: { id }, point }) => {
    const [, chrom, pos, ref = '', alt = ''] = /^(.+)-(\d+)-([A-Z]+)-([A-Z]+)$/.exec(id) ?? [];
    return chrom && point.state !== 'not_detected' ? { id, chrom, pos: Number(pos), ref, alt } : [];
  });
}
