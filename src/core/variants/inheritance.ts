/** `sporadic` is de novo. */
export const INHERITANCE_MODELS = [
  'autosomal_dominant',
  'autosomal_recessive',
  'x_dominant',
  'x_recessive',
  'y_linked',
  'sporadic',
] as const;
export type InheritanceModel = (typeof INHERITANCE_MODELS)[number];

/** `unclear`: some reads have the allele, but they fit no genotype. `no_call`: too few reads to say anything. */
export const GENOTYPES = ['ref', 'het', 'hom', 'hemi', 'unclear', 'no_call'] as const;
export type Genotype = (typeof GENOTYPES)[number];

/** The values of `family_flags`. */
export const FAMILY_FLAGS = [
  'mendelian_error',
  'deletion_or_disomy',
  'male_het',
  'homozygous_parent',
  'affected_carrier',
  'reduced_penetrance',
  'affected_lacks',
  'unaffected_carrier',
  'unaffected_homozygote',
] as const;
export type FamilyFlag = (typeof FAMILY_FLAGS)[number];

/** What a person is to the patient, the nearest first. A `partner` or an `in_law` shares no ancestor with them. */
export const FAMILY_ROLES = [
  'father',
  'mother',
  'child',
  'sibling',
  'half_sibling',
  'grandparent',
  'grandchild',
  'aunt_or_uncle',
  'niece_or_nephew',
  'cousin',
  'relative',
  'partner',
  'in_law',
] as const;
export type FamilyRole = (typeof FAMILY_ROLES)[number];

export const isParentRole = (role: FamilyRole): role is 'father' | 'mother' =>
  role === 'father' || role === 'mother';

export const isBloodRole = (role: FamilyRole): boolean => role !== 'partner' && role !== 'in_law';
