import type { Origin } from '../../../core/contract/signed-content.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import type { ReportFacts } from './content.js';
import { isGermline, type Finding } from './finding.js';

type Parent = 'father' | 'mother';

const parentsWho = (row: VariantRow, genotypes: RegExp): Parent[] =>
  (['father', 'mother'] as const).filter((parent) => genotypes.test(row[parent] ?? ''));

export const carryingParents = (row: VariantRow): Parent[] => parentsWho(row, /^(het|hom|hemi)$/);

/** Those whose lack of it shows it to be new. Empty unless it is. */
export const deNovoParents = (row: VariantRow): Parent[] =>
  row.models?.includes('sporadic') ? parentsWho(row, /^ref$/) : [];

/** A secondary finding's origin would tell a parent of their own. */
export const hidesOrigin = (finding: Finding, { measured }: ReportFacts): boolean =>
  finding.is_secondary && measured?.hasDecliningParent === true;

/** One allele that both parents carry may be either's. */
export function originOf(finding: Finding, report: ReportFacts): Origin {
  const row = 'row' in finding ? finding.row : undefined;
  if (report.sample.type_vc === 'somat')
    return isGermline(finding, 'somat')
      ? 'germline'
      : row?.somatic_status === 'somatic'
        ? 'somatic'
        : 'tumour';
  if (!row || hidesOrigin(finding, report)) return 'germline';
  if (deNovoParents(row).length > 0) return 'de_novo';
  const [first, second] = carryingParents(row);
  if (second) return row.hz === 'hom' ? 'biparental' : 'germline';
  const isOnlyOne = first && row[first === 'father' ? 'mother' : 'father'] === 'ref';
  return isOnlyOne ? (first === 'father' ? 'paternal' : 'maternal') : 'germline';
}
