// A report's findings, whatever their kind.
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { Remarks, Review } from '../../../core/contract/reports.js';
import type { ReportedKind, Scheme } from '../../../core/findings/kind.js';
import { OTHER_METHOD } from '../../../core/findings/other-method.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import { isGermlineOfTumour } from '../../../core/variants/origin.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { Decided } from '../../review/classification/decisions.js';
import type { Conclusion } from '../../review/mutations/conclusions.js';

export type CalledFinding = Remarks & {
  row: VariantRow;
  known?: Conclusion;
  criteria: string;
  decided?: Decided;
};
export type Finding = CalledFinding | Review['findings'][number];

/** Asks a finding's entry in the registry about it. */
function ask<Answer>(
  finding: Finding,
  question: <Item>(kind: ReportedKind<Item>, item: Item) => Answer,
): Answer {
  return 'row' in finding ? question(kindOfRow(finding.row), finding.row) : question(OTHER_METHOD, finding);
}

/** A row keeps the key that it was stored under. */
export const findingKey = (finding: Finding): string =>
  'row' in finding ? finding.row.id : OTHER_METHOD.key(finding);

export const findingName = (finding: Finding): string => ask(finding, (kind, item) => kind.label(item));

/** In upper case. */
export const genesOf = (finding: Finding): string[] =>
  ask(finding, (kind, item) => kind.genes(item)).map((gene) => gene.toUpperCase());

export const schemeOf = (finding: Finding, type: MutationType): Scheme | null =>
  ask(finding, (kind, item) => kind.scheme(type, item));

/** The tier where its scheme has tiers and one is given, else the class. */
export function printedClass(finding: Finding, type: MutationType): number | PathogenClass {
  if (!('row' in finding)) return finding.pathogen_class;
  const tier = schemeOf(finding, type) === 'amp' ? finding.known?.clinical_relevance : null;
  return tier ?? finding.known?.pathogen_class ?? 'NOCLASS';
}

export const isGermline = (finding: Finding, type: MutationType): boolean =>
  'row' in finding && isGermlineOfTumour(finding.row, type);
