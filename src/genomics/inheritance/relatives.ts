// What a blood relative other than a parent says against each model. What is unknown leaves a model possible.
import type { Sex } from '../../core/analysis/kinds.js';
import { type FamilyFlag, type InheritanceModel } from '../../core/variants/inheritance.js';
import { PARENT_GENOTYPES } from './models.js';

export interface RelativesStatus {
  sex: Sex;
  isAffected: boolean | null;
  isFullSibling: boolean;
}

type Genotype = (typeof PARENT_GENOTYPES)[number];

export interface Objection {
  excluded: InheritanceModel[];
  /** These are then possible at best. */
  doubted: InheritanceModel[];
  flags: FamilyFlag[];
}

export const CARRYING: readonly Genotype[] = ['het', 'hom', 'hemi', 'carrier'];
const DOMINANT: InheritanceModel[] = ['autosomal_dominant', 'x_dominant', 'y_linked'];
const RECESSIVE: InheritanceModel[] = ['autosomal_recessive', 'x_recessive'];
const NONE: Objection = { excluded: [], doubted: [], flags: [] };

/** A variant is de novo or not whoever else is ill, and two affected siblings may have it from a parent's germ cells. */
function ofAffected(genotype: Genotype, isFullSibling: boolean): Objection {
  if (genotype === 'ref')
    return { ...NONE, excluded: [...DOMINANT, ...RECESSIVE], flags: ['affected_lacks'] };
  if (genotype === 'hom' || genotype === 'hemi') return NONE;
  if (genotype === 'carrier') return { ...NONE, doubted: RECESSIVE };
  if (genotype !== 'het') return { ...NONE, doubted: [...DOMINANT, ...RECESSIVE] };
  // Another relative may have a second allele from a parent of their own, and a woman may show an X-linked disease.
  return isFullSibling
    ? { ...NONE, excluded: ['autosomal_recessive'], doubted: ['x_recessive'] }
    : { ...NONE, doubted: RECESSIVE };
}

/** Many dominant diseases spare some carriers, or come late, so a healthy carrier excludes none. */
function ofUnaffected(genotype: Genotype): Objection {
  if (genotype === 'ref') return NONE;
  if (!CARRYING.includes(genotype)) return { ...NONE, doubted: [...DOMINANT, ...RECESSIVE] };
  const doubted: InheritanceModel[] = [...DOMINANT, 'sporadic'];
  if (genotype === 'hom' || genotype === 'hemi')
    return { excluded: RECESSIVE, doubted, flags: ['unaffected_homozygote'] };
  return {
    ...NONE,
    doubted: genotype === 'het' ? doubted : [...doubted, ...RECESSIVE],
    flags: ['unaffected_carrier'],
  };
}

export function objectionOf({ isAffected, isFullSibling }: RelativesStatus, genotype: Genotype): Objection {
  if (isAffected === null) return NONE;
  return isAffected ? ofAffected(genotype, isFullSibling) : ofUnaffected(genotype);
}
