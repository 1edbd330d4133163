// Whether the included findings can be printed as they are, and whether the status follows from them.
import type { MutationType } from '../../../core/analysis/kinds.js';
import { CLOSING_QUESTIONS } from '../../../core/contract/reports.js';
import type { Outcome } from '../../../core/contract/signing.js';
import type { Message } from '../../../core/i18n/translate.js';
import { someOf } from '../../results/genes/symbols.js';
import type { ReportFacts } from '../drafts/content.js';
import { isOnEveryCopy } from '../drafts/finding-pairs.js';
import { findingKey, findingName, genesOf, schemeOf, type Finding } from '../drafts/finding.js';
import type { Point } from '../drafts/point.js';
import { fittingStatuses, groupOf, weighFindings } from '../drafts/weigh.js';

/** A germline report prints no tier, so a dispute over one is nothing to it. */
const isDisputed = (classes: string | null | undefined, type: MutationType) =>
  type === 'somat' ? Boolean(classes) : Boolean(classes?.includes('CLASS'));

function pointsOfFinding(finding: Finding, { sample }: ReportFacts): Point[] {
  const isCalled = 'row' in finding;
  const about = (kind: string, level: Point['level']): Point => ({
    kind,
    subject: findingKey(finding),
    level,
    text: { key: `signing:point.${kind}`, params: { finding: findingName(finding) } },
    variantId: isCalled ? finding.row.id : undefined,
  });
  const points: Point[] = [];
  if (schemeOf(finding, sample.type_vc) && groupOf(finding, sample.type_vc) === null)
    points.push(about('unclassified', 'contradiction'));
  else if (isCalled && isDisputed(finding.row.xMD_conflict, sample.type_vc))
    points.push(about('disputed', 'contradiction'));
  if (finding.is_carrier && (isOnEveryCopy(finding) || sample.type_vc === 'somat'))
    points.push(about('not_carrier', 'contradiction'));
  const isOfDominantGene = isCalled && /\b(AD|XLD)\b/.test(finding.row.inheritance ?? '');
  if (finding.is_carrier && isOfDominantGene) points.push(about('dominant_carrier', 'limitation'));
  if (finding.confirmation === 'pending') points.push(about('pending', 'limitation'));
  return points;
}

/** Two pathogenic alleles of a recessive gene cause the disease, unless they lie on one copy. */
function twoAllelePoints(carried: Finding[]): Point[] {
  const genes = carried.flatMap(genesOf);
  const repeated = new Set(genes.filter((gene, at) => genes.indexOf(gene) !== at));
  return [...repeated].map((gene) => ({
    kind: 'two_alleles',
    subject: gene,
    level: 'limitation',
    text: { key: 'signing:point.two_alleles', params: { gene } },
  }));
}

export function findingPoints(report: ReportFacts): Point[] {
  const { standing, carried } = weighFindings(report);
  const lost = report.noLongerCalled.map((key): Point => ({
    kind: 'no_longer_called',
    subject: key,
    level: 'contradiction',
    text: { key: 'report:closing.noLongerCalled', params: { key } },
    variantId: key,
  }));
  return [
    ...lost,
    ...standing.flatMap((finding) => pointsOfFinding(finding, report)),
    ...twoAllelePoints(carried),
  ];
}

/** A point for each status that the findings contradict. */
export function statusPoints(report: ReportFacts): Point[] {
  const weighed = weighFindings(report);
  const { pathogenic, uncertain, standing } = weighed;
  const isEmpty = standing.every(({ is_secondary }) => is_secondary);
  const textFor = (status: Outcome): Message => {
    const names = (findings: Finding[]) => ({ findings: someOf(findings.map(findingName)) });
    if (pathogenic.length > 0) return { key: 'signing:status.hasPathogenic', params: names(pathogenic) };
    if (status === 'negative') return { key: 'signing:status.hasUncertain', params: names(uncertain) };
    if (status === 'vus') return { key: 'signing:status.noUncertain' };
    return { key: isEmpty ? CLOSING_QUESTIONS.nothingIncluded : 'signing:status.noPathogenic' };
  };
  const fitting = fittingStatuses(weighed);
  return (['positive', 'vus', 'negative'] as const)
    .filter((status) => !fitting.includes(status))
    .map((status) => ({ kind: 'status', level: 'contradiction', text: textFor(status), statuses: [status] }));
}

/** Words that were written for one result must not stand under another. It reads the conclusion that is being signed. */
export function oldConclusionPoints(
  { notes: { replaced, conclusion } }: ReportFacts,
  status: Outcome,
): Point[] {
  if (!replaced || replaced.status === status || !conclusion || replaced.conclusion !== conclusion) return [];
  const params = { status: { key: `signing:statusName.${replaced.status}` } } as const;
  return [
    { kind: 'old_conclusion', level: 'contradiction', text: { key: 'signing:point.old_conclusion', params } },
  ];
}
