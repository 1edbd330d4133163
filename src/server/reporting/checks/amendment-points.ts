// Words that were written for some findings must not stand unnoticed over others.
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { OtherFinding, Remarks } from '../../../core/contract/reports.js';
import type { Database } from '../../platform/database/open.js';
import { someOf } from '../../results/genes/symbols.js';
import type { ReportFacts } from '../drafts/content.js';
import { zygosityOf } from '../drafts/finding-pairs.js';
import { findingName, printedClass, type CalledFinding, type Finding } from '../drafts/finding.js';
import type { Point } from '../drafts/point.js';
import { reportNumber } from '../drafts/report-number.js';
import { isWithheld } from '../drafts/weigh.js';

/** As `signedData` stores it. */
type SignedFinding =
  | (OtherFinding & { id: number })
  | (Remarks & NonNullable<CalledFinding['known']> & { variant: CalledFinding['row'] });

/** Null for a version that has only its files. */
async function signedFindings(db: Database, sample_id: number, version: number): Promise<Finding[] | null> {
  const signed = await db
    .selectFrom('signed_reports')
    .select('content')
    .where((eb) => eb.and({ sample_id, version }))
    .executeTakeFirst();
  if (!signed?.content) return null;
  const { findings } = JSON.parse(signed.content) as { findings: SignedFinding[] };
  return findings.map((each) =>
    'variant' in each ? { ...each, row: each.variant, known: each, criteria: '' } : each,
  );
}

/** What a conclusion rests on. A confirmation that has since come in, or a new comment, is no part of it. */
function essenceOf(finding: Finding, type: MutationType): string {
  const isCalled = 'row' in finding;
  return JSON.stringify([
    isCalled ? finding.row.id : findingName(finding),
    printedClass(finding, type),
    type === 'somat' ? null : zygosityOf(finding),
    finding.confirmation === 'not_confirmed',
    finding.is_carrier,
    finding.is_secondary,
  ]);
}

export async function keptConclusionPoints(db: Database, report: ReportFacts): Promise<Point[]> {
  const { sample, notes } = report;
  if (!notes.conclusion || notes.replaced?.conclusion !== notes.conclusion) return [];
  const earlier = await signedFindings(db, sample.id, notes.version - 1);
  // The number makes the reason lapse with this amendment.
  const number = reportNumber(sample.id, notes.version - 1);
  const point = { kind: 'kept_conclusion', level: 'limitation', qualifies: false } as const;
  const printed = { key: 'signing:printed.kept_conclusion', params: { number } } as const;
  if (!earlier)
    return [{ ...point, printed, text: { key: 'signing:point.notCompared', params: { number } } }];

  const later = report.findings.filter((finding) => !isWithheld(finding, report));
  const onlyIn = (these: Finding[], those: Finding[]) => {
    const others = new Set(those.map((finding) => essenceOf(finding, sample.type_vc)));
    return these.filter((finding) => !others.has(essenceOf(finding, sample.type_vc)));
  };
  const names = new Set([...onlyIn(later, earlier), ...onlyIn(earlier, later)].map(findingName));
  if (names.size === 0) return [];
  const params = { number, findings: someOf([...names]) };
  return [{ ...point, printed, text: { key: 'signing:point.kept_conclusion', params } }];
}
