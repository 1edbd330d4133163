// The variants that the referral asks about.
import type { VariantAnswer } from '../../../core/contract/cascade.js';
import { answerSubject, groundMessage } from '../../../core/format/variant-answer.js';
import type { ReportFacts } from '../drafts/content.js';
import { genesOf } from '../drafts/finding.js';
import type { Point } from '../drafts/point.js';
import { fittingStatuses, weighFindings } from '../drafts/weigh.js';

/** A secondary finding answers no question. Where there is no call to include, another method's finding in the gene stands for it. */
function isReported({ call, gene }: VariantAnswer, { findings }: ReportFacts): boolean {
  return findings.some((finding) =>
    finding.is_secondary
      ? false
      : 'row' in finding
        ? finding.row.id === call?.id
        : !call && (gene === null || genesOf(finding).includes(gene.toUpperCase())),
  );
}

export function familialPoints(report: ReportFacts): Point[] {
  return report.familial.flatMap((answer): Point[] => {
    if (answer.state === 'absent') return [];
    const variant = answerSubject(answer);
    const point = (kind: string, level: Point['level']): Point => ({
      kind,
      subject: answer.asked,
      level,
      text: { key: `family:point.${kind}`, params: { variant, ground: groundMessage(answer) } },
      variantId: answer.call?.id,
    });
    if (answer.state === 'not_assessable') {
      const unassessed = { key: 'family:point.place', params: { variant } } as const;
      return [{ ...point('familial_unassessed', 'limitation'), unassessed }];
    }
    if (!isReported(answer, report)) return [point('familial_left_out', 'contradiction')];
    // The findings allow a negative only where it is carrier status, benign, or not borne out by another method.
    const mayBeNegative = fittingStatuses(weighFindings(report)).includes('negative');
    return mayBeNegative
      ? [{ ...point('familial_negative', 'limitation'), statuses: ['negative'], qualifies: false }]
      : [];
  });
}
