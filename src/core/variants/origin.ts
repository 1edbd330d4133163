import type { MutationType } from '../analysis/kinds.js';

// What a matched normal says of a tumour's call.

/** `loh`: inherited, and one copy is lost in the tumour. `shared`: at a low level in both samples. */
export const SOMATIC_STATUSES = ['somatic', 'germline', 'loh', 'shared', 'unknown'] as const;
export type SomaticStatus = (typeof SOMATIC_STATUSES)[number];

/** Each stands in place of PASS alone, so a call that has one is sound in every other way. */
export const ORIGIN_FILTERS = {
  germline: 'Inherited, and not somatic',
  shared_with_normal:
    'At a low level in the normal too, as an artefact of the assay, a clone of blood cells or a mosaic would be',
  unknown_origin: 'The normal has too few reads to tell whether it is inherited',
};

/** The flag of an inherited variant that the tumour's own reads would not have shown. */
export const ONLY_IN_NORMAL = 'only_in_normal';

type OfPair = { somatic_status?: string | null };

export const isInherited = ({ somatic_status }: OfPair): boolean =>
  somatic_status === 'germline' || somatic_status === 'loh';

/** Such a finding is classified as in a germline test, and reported apart and only with consent. */
export const isGermlineOfTumour = (finding: OfPair, type: MutationType): boolean =>
  type === 'somat' && isInherited(finding);
