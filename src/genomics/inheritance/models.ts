// Which inheritance models a trio's genotypes fit. The child is the patient. What is unknown never excludes a model.
import type { Sex } from '../../core/analysis/kinds.js';
import { GENOTYPES, type FamilyFlag, type InheritanceModel } from '../../core/variants/inheritance.js';

/** The pseudo-autosomal regions are `autosome`. */
export const PLACES = ['autosome', 'X', 'Y', 'MT'] as const;
export type Place = (typeof PLACES)[number];

/** `unknown` carries the allele, in a number of copies that the caller did not give. */
export const CHILD_GENOTYPES = ['het', 'hom', 'hemi', 'unknown'] as const;

/** `carrier` is an `unclear` whose reads leave no doubt that the allele is there. */
export const PARENT_GENOTYPES = [...GENOTYPES, 'carrier'] as const;
type Genotype = (typeof PARENT_GENOTYPES)[number];

/** What makes a `carrier`. A smaller share may be a mosaic, and fewer reads may be errors. */
export const CARRIER_READS = { count: 5, balance: 0.2 } as const;

export interface Site {
  place: Place;
  child: (typeof CHILD_GENOTYPES)[number];
  /** A parent who was not sequenced is `no_call`. */
  father: Genotype;
  mother: Genotype;
  /** The two parents have two or more reads with the allele between them. */
  hasParentalReads: boolean;
}

export interface Pedigree {
  sex: Sex;
  /** Null is not known. */
  isFatherAffected: boolean | null;
  isMotherAffected: boolean | null;
}

/** Which copy a heterozygous variant lies on. Two of one parent's are in cis. */
export type Origin = 'father' | 'mother' | 'unknown';

export interface Inheritance {
  models: InheritanceModel[];
  possible: InheritanceModel[];
  flags: FamilyFlag[];
  /** Null where the variant cannot be half of a compound heterozygote. */
  origin: Origin | null;
}

/** Yes, no or unknown. */
type Truth = boolean | null;

const all = (...truths: Truth[]): Truth =>
  truths.includes(false) ? false : truths.includes(null) ? null : true;
const any = (...truths: Truth[]): Truth => not(all(...truths.map(not)));
const not = (truth: Truth): Truth => (truth === null ? null : !truth);
const same = (a: Truth, b: Truth): Truth => (a === null || b === null ? null : a === b);

function isOneOf(genotype: Genotype, ...wanted: Genotype[]): Truth {
  return ['no_call', 'unclear', 'carrier'].includes(genotype) ? null : wanted.includes(genotype);
}
const carries = (genotype: Genotype) => genotype === 'carrier' || isOneOf(genotype, 'het', 'hom', 'hemi');
const childIs = ({ child }: Site, ...wanted: Site['child'][]): Truth =>
  child === 'unknown' ? null : wanted.includes(child);

/** A parent of a recessive case is a carrier, or has two copies and is affected. */
function isRecessiveParent(genotype: Genotype, isAffected: Truth): Truth {
  return any(isOneOf(genotype, 'het'), all(isOneOf(genotype, 'hom', 'hemi'), isAffected));
}

/** With a single-copy child of a reference parent, a deletion or disomy can still give a recessive disease. */
function recessive(fromFather: Truth, fromMother: Truth, { father, mother }: Site): Truth {
  if (father === 'ref' && mother === 'ref') return false;
  return all(father === 'ref' ? null : fromFather, mother === 'ref' ? null : fromMother);
}

/** The models that fit for a child of one sex. */
function fitsFor(
  site: Site,
  pedigree: Pedigree,
  sex: 'male' | 'female',
): Partial<Record<InheritanceModel, Truth>> {
  const { place, father, mother } = site;
  const { isFatherAffected, isMotherAffected } = pedigree;
  const inFather = carries(father);
  const inMother = carries(mother);
  const dominant = all(
    any(all(inFather, isFatherAffected), all(inMother, isMotherAffected)),
    same(inFather, isFatherAffected),
    same(inMother, isMotherAffected),
  );
  const fromMother = isRecessiveParent(mother, isMotherAffected);
  const isNew = (...parents: Truth[]) => all(...parents.map(not), site.hasParentalReads ? null : true);
  // Two new copies are far likelier a wrong genotype than two mutations, but the variant is new all the same.
  const newInTwoCopies = all(childIs(site, 'het', 'hemi') || null, isNew(inFather, inMother));

  if (place === 'MT') return { sporadic: isNew(inMother) };
  if (place === 'autosome')
    return {
      autosomal_dominant: all(childIs(site, 'het'), dominant),
      autosomal_recessive: all(
        childIs(site, 'hom', 'hemi'),
        recessive(isRecessiveParent(father, isFatherAffected), fromMother, site),
      ),
      sporadic: newInTwoCopies,
    };
  if (place === 'Y') return sex === 'male' ? { y_linked: inFather, sporadic: isNew(inFather) } : {};
  if (sex === 'male')
    return {
      x_dominant: all(inMother, isMotherAffected),
      x_recessive: all(fromMother, any(not(inFather), isFatherAffected)),
      sporadic: isNew(inMother),
    };
  return {
    x_dominant: dominant,
    x_recessive: all(childIs(site, 'hom', 'hemi'), recessive(inFather, fromMother, site)),
    sporadic: newInTwoCopies,
  };
}

function flagsOf(site: Site, pedigree: Pedigree, origin: Origin | null): FamilyFlag[] {
  const { place, child, father, mother } = site;
  const hasTwoCopies = place === 'autosome' || (place === 'X' && pedigree.sex === 'female');
  const hasOneCopy = (place === 'X' || place === 'Y') && pedigree.sex === 'male';
  const givesOnlyAlt = (genotype: Genotype) => genotype === 'hom' || genotype === 'hemi';
  const lacksOneCopy = hasTwoCopies && child === 'hom' && [father, mother].includes('ref');
  const flags: Partial<Record<FamilyFlag, boolean>> = {
    mendelian_error:
      lacksOneCopy ||
      (hasTwoCopies && child === 'het' && father === 'ref' && mother === 'ref') ||
      (hasTwoCopies && child === 'het' && givesOnlyAlt(father) && givesOnlyAlt(mother)) ||
      (hasOneCopy && (place === 'X' ? mother : father) === 'ref'),
    deletion_or_disomy: lacksOneCopy && (carries(father) === true || carries(mother) === true),
    male_het: hasOneCopy && child === 'het',
    homozygous_parent: origin !== null && [father, mother].includes('hom'),
    affected_carrier: origin !== null && isCarriedByAffected(site, pedigree),
    reduced_penetrance:
      origin !== null &&
      any(
        all(carries(father), not(pedigree.isFatherAffected)),
        all(carries(mother), not(pedigree.isMotherAffected)),
      ) === true,
  };
  return (Object.keys(flags) as FamilyFlag[]).filter((flag) => flags[flag]);
}

function isCarriedByAffected(
  { father, mother }: Site,
  { isFatherAffected, isMotherAffected }: Pedigree,
): boolean {
  return any(all(carries(father), isFatherAffected), all(carries(mother), isMotherAffected)) === true;
}

function originOf(site: Site, { sex }: Pedigree): Origin | null {
  const { place, father, mother } = site;
  if (childIs(site, 'het') === false || !(place === 'autosome' || (place === 'X' && sex !== 'male')))
    return null;
  return parentOfOrigin(father, mother);
}

/** Known only where one parent carries the allele and the other is seen not to. */
export function parentOfOrigin(father: string | null, mother: string | null): Origin {
  const isOnlyIn = (one: string | null, other: string | null) =>
    other === 'ref' && /^(het|hom|hemi)$/.test(one ?? '');
  return isOnlyIn(father, mother) ? 'father' : isOnlyIn(mother, father) ? 'mother' : 'unknown';
}

export function inheritanceOf(site: Site, pedigree: Pedigree): Inheritance {
  const sexes = pedigree.sex === 'unknown' ? (['male', 'female'] as const) : [pedigree.sex];
  const fits = sexes.map((sex) => fitsFor(site, pedigree, sex));
  const named = [...new Set(fits.flatMap((each) => Object.keys(each)))] as InheritanceModel[];
  const models = named.filter((model) => fits.every((each) => each[model] === true));
  const possible = named.filter(
    (model) => !models.includes(model) && fits.some((each) => each[model] === true || each[model] === null),
  );
  const origin = originOf(site, pedigree);
  return { models, possible, flags: flagsOf(site, pedigree, origin), origin };
}
