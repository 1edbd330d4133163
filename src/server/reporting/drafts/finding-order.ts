import type { MutationType } from '../../../core/analysis/kinds.js';
import type { PathogenClass } from '../../../core/variants/classes.js';
import { printedClass, type Finding } from './finding.js';

/** Tiers and classes on one scale, since another method's finding in a tumour has only a class. */
const ORDER: (number | PathogenClass)[] = [
  1,
  2,
  'CLASS5_PATHOGENIC',
  'CLASS4_LIKELYPATHOGINIC',
  3,
  'CLASS3_VUS',
  'NOCLASS',
  4,
  'CLASS2_LIKELYBENING',
  'CLASS1_BENIGN',
];

/** By the class that the report prints. Equals keep their order. */
export function weightiestFirst(findings: Finding[], type: MutationType): Finding[] {
  const place = (finding: Finding) => ORDER.indexOf(printedClass(finding, type));
  return findings.toSorted((a, b) => place(a) - place(b));
}
