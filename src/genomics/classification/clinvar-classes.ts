import type { PathogenClass } from '../../core/variants/classes.js';

export type ClassGroup = 'pathogenic' | 'uncertain' | 'benign';

/** By whole terms, so that "conflicting classifications of pathogenicity" is not pathogenic. */
export function clinvarGroup(significance: string | null): ClassGroup | null {
  const terms = significance?.toLowerCase().split(/,_|[&|/]/) ?? [];
  const has = (pattern: RegExp) => terms.some((term) => pattern.test(term));
  const [isPathogenic, isBenign] = [has(/^(likely_)?pathogenic$/), has(/^(likely_)?benign$/)];
  if (has(/^(conflicting_|uncertain_significance)/) || (isPathogenic && isBenign)) return 'uncertain';
  return isPathogenic ? 'pathogenic' : isBenign ? 'benign' : null;
}

export const GROUP_OF_CLASS: Record<PathogenClass, ClassGroup | null> = {
  NOCLASS: null,
  CLASS1_BENIGN: 'benign',
  CLASS2_LIKELYBENING: 'benign',
  CLASS3_VUS: 'uncertain',
  CLASS4_LIKELYPATHOGINIC: 'pathogenic',
  CLASS5_PATHOGENIC: 'pathogenic',
};
