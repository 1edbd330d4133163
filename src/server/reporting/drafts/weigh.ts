// What each finding means for the result.
import type { MutationType } from '../../../core/analysis/kinds.js';
import type { Outcome } from '../../../core/contract/signing.js';
import { isPositiveBiomarker } from '../../../core/findings/biomarker.js';
import { GROUP_OF_CLASS, type ClassGroup } from '../../../genomics/classification/clinvar-classes.js';
import type { ReportFacts } from './content.js';
import { printedClass, type Finding, schemeOf } from './finding.js';
import { followedVariants } from './followed.js';

const GROUP_OF_TIER: ClassGroup[] = ['pathogenic', 'pathogenic', 'uncertain', 'benign'];

/** By the class that the report prints. Null is not classified. A positive measurement has none, and guides treatment. */
export function groupOf(finding: Finding, type: MutationType): ClassGroup | null {
  if ('row' in finding && !schemeOf(finding, type) && isPositiveBiomarker(finding.row)) return 'pathogenic';
  const printed = printedClass(finding, type);
  return typeof printed === 'number' ? (GROUP_OF_TIER[printed - 1] ?? null) : GROUP_OF_CLASS[printed];
}

export const isWithheld = ({ is_secondary }: Finding, { notes }: Pick<ReportFacts, 'notes'>): boolean =>
  is_secondary && notes.consent !== 'given';

export interface WeighedFindings {
  /** Printed, and not refuted by another method. */
  standing: Finding[];
  /** These two answer the referral. */
  pathogenic: Finding[];
  uncertain: Finding[];
  /** Pathogenic alleles that only make the patient a carrier. */
  carried: Finding[];
  secondary: Finding[];
  /** The names of an earlier report's variants that are still detected, and are no findings of this one. */
  residual: string[];
}

export function weighFindings(report: ReportFacts): WeighedFindings {
  const standing = report.findings.filter(
    (finding) => finding.confirmation !== 'not_confirmed' && !isWithheld(finding, report),
  );
  const primary = (group: ClassGroup, isCarrier: boolean) =>
    standing.filter(
      (finding) =>
        !finding.is_secondary &&
        finding.is_carrier === isCarrier &&
        groupOf(finding, report.sample.type_vc) === group,
    );
  return {
    standing,
    pathogenic: primary('pathogenic', false),
    uncertain: primary('uncertain', false),
    carried: primary('pathogenic', true),
    secondary: standing.filter(({ is_secondary }) => is_secondary),
    residual: followedVariants(report).flatMap(({ variant, point }) =>
      point.state === 'detected' ? variant.name : [],
    ),
  };
}

/** One pathogenic allele of a recessive disease that fits the referral leaves the question open, so it may be `vus`. */
export function fittingStatuses({ pathogenic, uncertain, carried, residual }: WeighedFindings): Outcome[] {
  if (pathogenic.length > 0) return ['positive'];
  // A residue that the signer does not believe is an open point of a negative.
  if (residual.length > 0)
    return uncertain.length > 0 ? ['positive', 'vus'] : ['positive', 'vus', 'negative'];
  if (uncertain.length > 0) return ['vus'];
  return carried.length > 0 ? ['negative', 'vus'] : ['negative'];
}
