// PP1 and BS4 from the genotypes of a family. A point is a halving of the chance that they agree by luck alone.
import { type Message, type MessageParams } from '../../core/i18n/translate.js';
import type { Strength } from '../../core/variants/criteria.js';
import { type FamilyRole, type Genotype, isParentRole } from '../../core/variants/inheritance.js';
import { canonicalContig } from '../../core/variants/variant.js';
import type { RelativesStatus } from '../inheritance/relatives.js';
import type { Annotated } from '../sources/reader.js';
import { isWellReviewedPathogenic } from './clinvar-classes.js';
import { populationOf } from './population.js';
import { type Evidence, type Suggestion, modesOf, notAssessed } from './suggestion.js';

export interface TypedRelative extends RelativesStatus {
  /** As the reason names them. */
  role: FamilyRole;
  genotype: Genotype;
  /** At the patient's second allele of the gene, where there is one. */
  partner?: Genotype;
}

export interface Segregation {
  isPatientAffected: boolean | null;
  /** The patient has no other allele there: homozygous or hemizygous. */
  isOnEveryCopy: boolean;
  /** Blood relatives, without an identical twin, who shares everything. */
  relatives: TypedRelative[];
}

/** Strongest first. */
const STRENGTH_BY_POINTS: [number, Strength][] = [
  [4, 'strong'],
  [2, 'moderate'],
  [1, 'supporting'],
];
/** A sibling has both alleles one time in four. */
const RECESSIVE_POINTS = { affected: 2, unaffected: 0.4 };
/** A commoner allele comes into a family by more than one way. */
const MAX_FREQUENCY = 0.01;

interface Tally {
  affected: TypedRelative[];
  unaffected: TypedRelative[];
  points: number;
  /** Affected, and without it. */
  lacking: TypedRelative[];
  /** Unaffected, with the patient's two alleles. */
  spared: TypedRelative[];
}

const carries = (genotype: Genotype | undefined) =>
  genotype === 'het' || genotype === 'hom' || genotype === 'hemi';

/** Unaffected relatives count neither way, since the penetrance is not known. */
function byOneAllele(relatives: TypedRelative[]): Tally {
  const ill = relatives.filter(({ isAffected }) => isAffected);
  const affected = ill.filter(({ genotype }) => carries(genotype));
  return {
    affected,
    unaffected: [],
    points: affected.length,
    lacking: ill.filter(({ genotype }) => genotype === 'ref'),
    spared: [],
  };
}

function byTwoAlleles({ relatives, isOnEveryCopy }: Segregation): Tally {
  const hasBoth = ({ genotype, partner }: TypedRelative) =>
    isOnEveryCopy ? genotype === 'hom' : carries(genotype) && carries(partner);
  const lacksThis = ({ genotype }: TypedRelative) =>
    genotype === 'ref' || (isOnEveryCopy && genotype === 'het');
  const affected = relatives.filter((each) => each.isAffected && !isParentRole(each.role) && hasBoth(each));
  const healthy = relatives.filter(({ isAffected }) => isAffected === false);
  const unaffected = healthy.filter(
    (each) => each.isFullSibling && (lacksThis(each) || (each.partner === 'ref' && each.genotype === 'het')),
  );
  return {
    affected,
    unaffected,
    points: RECESSIVE_POINTS.affected * affected.length + RECESSIVE_POINTS.unaffected * unaffected.length,
    // A further relative may have one allele of the pair, and another of their own.
    lacking: relatives.filter(
      (each) =>
        each.isAffected &&
        lacksThis(each) &&
        (each.isFullSibling || (each.genotype === 'ref' && each.partner !== 'het')),
    ),
    spared: healthy.filter(hasBoth),
  };
}

function tallyOf(target: Annotated, segregation: Segregation): Tally | Suggestion {
  const { isDominant, isRecessive } = modesOf(target);
  const contig = canonicalContig(target.allele.chrom);
  if (contig === 'MT') return { state: 'not_assessed', evidence: reason('mitochondrial') };
  if (!isDominant && !isRecessive) return notAssessed('noMode');
  if (/\bXL/.test(target.row.inheritance ?? '')) return byOneAllele(segregation.relatives);
  const hasSecondAllele = segregation.isOnEveryCopy || segregation.relatives.some(({ partner }) => partner);
  if (isRecessive && hasSecondAllele) return byTwoAlleles(segregation);
  return isDominant
    ? byOneAllele(segregation.relatives)
    : { state: 'not_assessed', evidence: reason('oneAllele') };
}

const reason = (name: string, params?: MessageParams): Message => ({
  key: `family:segregation.${name}`,
  params,
});

/** By their roles, since a reason may be printed, and a sample's name is another patient's. */
function named(relatives: TypedRelative[]): Message {
  return relatives
    .map(({ role, sex }): Message => ({ key: `family:role.${role}.${sex}` }))
    .reduce((first, second) => ({ key: 'family:list', params: { first, second } }));
}

function forIt({ affected, unaffected, points, lacking, spared }: Tally, frequency: number): Suggestion {
  const unmet = (name: string, params?: MessageParams): Suggestion => ({
    state: 'not_met',
    evidence: reason(name, params),
  });
  if (lacking.length > 0) return unmet('lacking', { who: named(lacking) });
  if (spared.length > 0) return unmet('spared', { who: named(spared) });
  if (affected.length === 0) return { state: 'not_assessed', evidence: reason('noAffected') };
  if (frequency >= MAX_FREQUENCY) return unmet('common');
  const params = { who: named(affected), healthy: unaffected.length, points: Math.round(10 * points) / 10 };
  return {
    state: 'met',
    strength: STRENGTH_BY_POINTS.find(([least]) => points >= least)?.[1],
    evidence: reason(unaffected.length > 0 ? 'sharedAndSpared' : 'shared', params),
  };
}

function againstIt({ affected, lacking }: Tally, isKnown: boolean): Suggestion {
  if (lacking.length === 0)
    return affected.length > 0
      ? { state: 'not_met', evidence: reason('noneLacks') }
      : { state: 'not_assessed', evidence: reason('noAffected') };
  // Beside a known cause, one relative who lacks it is likelier ill of something else.
  return {
    state: isKnown ? 'not_met' : 'met',
    evidence: reason(isKnown ? 'phenocopy' : 'lacking', { who: named(lacking) }),
  };
}

/** With no relatives they are left to a person, who may know of published families. */
export function bySegregation({ target, facts }: Evidence): Partial<Record<'PP1' | 'BS4', Suggestion>> {
  const segregation = facts?.segregation;
  if (!segregation?.relatives.length) return {};
  const tally: Tally | Suggestion =
    segregation.isPatientAffected === false
      ? { state: 'not_assessed', evidence: reason('healthyPatient') }
      : tallyOf(target, segregation);
  if ('state' in tally) return { PP1: tally, BS4: tally };
  const isKnown = isWellReviewedPathogenic(target.row) || facts?.isClassedPathogenic === true;
  return { PP1: forIt(tally, populationOf(target.row)?.highest ?? 0), BS4: againstIt(tally, isKnown) };
}
