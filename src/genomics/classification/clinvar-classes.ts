import type { PathogenClass } from '../../core/variants/classes.js';
import { countSubmissions } from '../../core/variants/clinvar-submissions.js';
import type { Annotation } from '../../core/variants/variant.js';

export type ClassGroup = 'pathogenic' | 'uncertain' | 'benign';

/** By whole terms, so that "conflicting classifications of pathogenicity" is not pathogenic. */
export function clinvarGroup(significance: string | null): ClassGroup | null {
  const terms = significance?.toLowerCase().split(/,_|[&|/]/) ?? [];
  const has = (pattern: RegExp) => terms.some((term) => pattern.test(term));
  const isPathogenic = has(/^(likely_)?pathogenic$/);
  const isBenign = has(/^(likely_)?benign$/);
  if (has(/^(conflicting_|uncertain_significance)/) || (isPathogenic && isBenign)) return 'uncertain';
  return isPathogenic ? 'pathogenic' : isBenign ? 'benign' : null;
}

/** Pathogenic by an expert panel or with two stars or more, or disputed with most of three or more submissions saying so. */
export function isWellReviewedPathogenic(
  row: Pick<Annotation, 'clinvar_CLNSIG' | 'clinvar_stars' | 'clinvar_CLNSIGCONF'> &
    Partial<Pick<Annotation, 'panel_class'>>,
): boolean {
  if (clinvarGroup(row.panel_class ?? null) === 'pathogenic') return true;
  if (clinvarGroup(row.clinvar_CLNSIG) === 'pathogenic') return (row.clinvar_stars ?? 0) >= 2;
  const all = countSubmissions(row.clinvar_CLNSIGCONF, 'all');
  return all >= 3 && 2 * countSubmissions(row.clinvar_CLNSIGCONF, 'pathogenic') > all;
}

export const GROUP_OF_CLASS: Record<PathogenClass, ClassGroup | null> = {
  NOCLASS: null,
  CLASS1_BENIGN: 'benign',
  CLASS2_LIKELYBENING: 'benign',
  CLASS3_VUS: 'uncertain',
  CLASS4_LIKELYPATHOGINIC: 'pathogenic',
  CLASS5_PATHOGENIC: 'pathogenic',
};
