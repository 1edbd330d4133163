import type { SeriesPoint, SeriesVariant } from '../../../core/contract/series.js';
import type { Allele } from '../../../core/variants/variant.js';
import type { ReportFacts } from './content.js';
import { findingKey } from './finding.js';

/** The variants of the patient's earlier reports that this one does not include, each as this sample has it. */
export function followedVariants({
  series,
  notes,
}: Pick<ReportFacts, 'notes' | 'series'>): { variant: SeriesVariant; point: SeriesPoint }[] {
  return (series?.variants ?? [])
    .filter(({ id }) => !notes.included.some(({ variant_key }) => variant_key === id))
    .map((variant) => ({ variant, point: variant.points.at(-1)! }));
}

/** The same as alleles. With `isResidual`, only those that this sample may still have, under the calling threshold. */
export function followedAlleles(
  facts: ReportFacts,
  { isResidual = false } = {},
): (Allele & { id: string })[] {
  return followedVariants(facts).flatMap(({ variant: { id }, point }) => {
    const [, chrom, pos, ref = '', alt = ''] = /^(.+)-(\d+)-([A-Z]+)-([A-Z]+)$/.exec(id) ?? [];
    return chrom && !(isResidual && point.state === 'not_detected')
      ? { id, chrom, pos: Number(pos), ref, alt }
      : [];
  });
}

/** The variants of earlier reports that this sample has too, whether or not its own report includes them. */
export function recurringVariants({ series, sample, findings }: ReportFacts): SeriesVariant[] {
  const refuted = findings.filter(({ confirmation }) => confirmation === 'not_confirmed').map(findingKey);
  return (series?.variants ?? []).filter(
    ({ id, points, reported_in }) =>
      points.at(-1)!.state === 'detected' &&
      reported_in.some((each) => each !== sample.id) &&
      !refuted.includes(id),
  );
}
