// A variant's rank is the product of one weight from each table, so any one strong doubt sinks it.
import {
  type GeneDisease,
  type InheritanceMode,
  isEstablished,
  isSupported,
} from '../../core/contract/gene-diseases.js';
import type { Impact } from '../../core/variants/columns.js';

/** `[reason, the highest gnomAD frequency under which it applies, weight]`, rarest first. */
export const RARITY_STEPS = [
  ['very_rare', 0.0001, 1],
  ['rare', 0.001, 0.85],
  ['uncommon', 0.01, 0.6],
  ['frequent', 0.05, 0.06],
  ['common', 2, 0.004],
] as const;

export const IMPACT_WEIGHTS: Record<Impact, number> = {
  HIGH: 0.9,
  MODERATE: 0.7,
  UNKNOWN: 0.5,
  LOW: 0.1,
  MODIFIER: 0.015,
};

export const REASON_WEIGHTS = {
  /** In place of rarity and impact. */
  known_pathogenic: 1,
  known_benign: 0.04,
  frequency_unknown: 0.7,
  splicing: 0.8,
  doubtful_call: 0.4,
} as const;

/** A disease that matches the patient by 0.2 less than another keeps 1/e of its weight. */
export const PHENOTYPE_STEEPNESS = 5;

/** How well a gene is tied to the disease. An established link has no reason of its own. */
export const LINK_WEIGHTS = {
  /** A catalogue lists it, and the loaded gradings do not. */
  link_ungraded: 0.85,
  /** Orphanet also lists candidate genes, and those that only predispose. */
  link_orphanet: 0.6,
  link_limited: 0.55,
  link_contested: 0.15,
  no_disease: 0.6,
} as const;
export type LinkReason = keyof typeof LINK_WEIGHTS;

export function linkReason(
  { strength, ids }: Pick<GeneDisease, 'strength' | 'ids'>,
  hasGradings: boolean,
): LinkReason | null {
  if (!isEstablished({ strength })) return isSupported({ strength }) ? 'link_limited' : 'link_contested';
  if (strength !== 'listed') return null;
  return ids.every((id) => id.startsWith('ORPHA')) ? 'link_orphanet' : hasGradings ? 'link_ungraded' : null;
}

/** How many damaged copies a disease needs. */
export const DOSES = ['one', 'two', 'either', 'unknown'] as const;
export type Dose = (typeof DOSES)[number];

export const MODES_OF_DOSE: Record<'one' | 'two', InheritanceMode[]> = {
  one: ['AD', 'XLD', 'XL', 'YL', 'MT'],
  two: ['AR', 'XLR', 'XL'],
};

export function doseOf(modes: readonly InheritanceMode[]): Dose {
  const has = (dose: 'one' | 'two') => modes.some((mode) => MODES_OF_DOSE[dose].includes(mode));
  return has('one') ? (has('two') ? 'either' : 'one') : has('two') ? 'two' : 'unknown';
}

/** `pair` is heterozygous, with a second damaging variant that may be in trans. `only` is hemizygous or homoplasmic. */
export const COPIES = ['one', 'pair', 'both', 'only'] as const;
/** What the family's genotypes say of the variant by itself. */
export const FAMILY_VERDICTS = ['de_novo', 'fits', 'contradicts'] as const;

/**
 * An exome has far more single rare variants than pairs or homozygous ones, so two copies that suit a recessive disease
 * weigh more than one that suits a dominant disease.
 */
export function inheritanceFit(
  copies: (typeof COPIES)[number],
  family: (typeof FAMILY_VERDICTS)[number],
  dose: Dose,
): [reason: string, weight: number] {
  if (copies === 'pair' && (dose === 'two' || dose === 'either')) return ['second_variant', 0.9];
  if (copies === 'one' && dose === 'two') return ['carrier_only', family === 'de_novo' ? 0.4 : 0.15];
  if (family === 'de_novo') return ['de_novo', 1];
  if (family === 'contradicts' && !(copies === 'pair' && dose === 'unknown')) return ['not_segregating', 0.2];
  if (dose === 'unknown') return ['mode_unknown', copies === 'one' ? 0.52 : 0.85];
  if (copies === 'both' && dose === 'one') return ['both_copies', 0.45];
  return ['mode_fits', copies === 'both' || copies === 'only' ? 0.9 : 0.55];
}

/** SpliceAI's "recommended" cut-off. */
export const SPLICING_SCORE = 0.5;
