// One damaged copy of a gene does not explain a recessive disease.
import { VaryaError } from '../../../core/errors.js';
import type { Services } from '../../platform/services.js';
import { withSampleAnnotator } from '../../results/genes/annotators.js';
import type { ReportFacts } from '../drafts/content.js';
import { geneOf, isOnEveryCopy, phaseBetween } from '../drafts/finding-pairs.js';
import { findingName, type Finding } from '../drafts/finding.js';
import type { Point } from '../drafts/point.js';
import { groupOf, weighFindings } from '../drafts/weigh.js';

const ONLY_RECESSIVE = /^(AR|XLR)(&(AR|XLR))*$/;

/** Another method's finding has only its gene's name. With the reference gone, its modes are not known. */
async function modesOf(
  context: Pick<Services, 'config' | 'db' | 'storage'>,
  { sample }: ReportFacts,
  finding: Finding,
): Promise<string | null> {
  if ('row' in finding) return finding.row.inheritance;
  return withSampleAnnotator(context, sample, async (annotator) =>
    annotator.inheritanceOf(finding.gene),
  ).catch((error: unknown) => {
    if (error instanceof VaryaError) return null;
    throw error;
  });
}

/** A point for each gene, and only if nothing else in the report makes the result positive. */
export async function loneAllelePoints(
  context: Pick<Services, 'config' | 'db' | 'storage'>,
  report: ReportFacts,
): Promise<Point[]> {
  const { sample } = report;
  if (sample.type_vc === 'somat' || !report.measured) return [];
  const { pathogenic, standing } = weighFindings(report);
  const alleles = standing.filter((finding) => groupOf(finding, sample.type_vc) === 'pathogenic');
  const mayHaveBothCopies = (finding: Finding) =>
    isOnEveryCopy(finding) || alleles.some((other) => (phaseBetween(finding, other) ?? 'cis') !== 'cis');
  if (pathogenic.some(mayHaveBothCopies)) return [];
  for (const finding of pathogenic) {
    if (!ONLY_RECESSIVE.test((await modesOf(context, report, finding)) ?? '')) return [];
  }
  return [...new Set(pathogenic.map(geneOf))].map((gene = '') => {
    const names = pathogenic.filter((finding) => geneOf(finding) === gene).map(findingName);
    return {
      kind: 'lone_allele',
      subject: gene,
      level: 'limitation',
      text: { key: 'signing:point.lone_allele', params: { gene, findings: [...new Set(names)].join(', ') } },
      statuses: ['positive'],
    };
  });
}
