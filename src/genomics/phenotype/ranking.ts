// A variant's rank is the product of one weight from each table, so any one strong doubt sinks it. The weights are ours.
import type { Impact } from '../../core/variants/columns.js';

/** `[reason, the highest gnomAD frequency under which it applies, weight]`, rarest first. */
export const RARITY_STEPS = [
  ['very_rare', 0.0001, 1],
  ['rare', 0.001, 0.85],
  ['uncommon', 0.01, 0.6],
  ['frequent', 0.05, 0.15],
  ['common', 2, 0.02],
] as const;

export const IMPACT_WEIGHTS: Record<Impact, number> = {
  HIGH: 0.9,
  MODERATE: 0.7,
  UNKNOWN: 0.5,
  LOW: 0.15,
  MODIFIER: 0.03,
};

export const REASON_WEIGHTS = {
  /** In place of rarity and impact. */
  known_pathogenic: 1,
  known_benign: 0.1,
  frequency_unknown: 0.7,
  splicing: 0.8,
  de_novo: 1,
  /** The genotype suits a mode of the gene's diseases. */
  mode_fits: 0.9,
  second_variant: 0.8,
  mode_unknown: 0.6,
  /** One variant in a gene whose diseases need two. */
  carrier_only: 0.3,
  /** A dominant gene's variant that does not go with the disease in the family. */
  not_segregating: 0.35,
  doubtful_call: 0.4,
} as const;

/** What a gene with no matching phenotype keeps, so that a gene of no known disease can still come up. */
export const PHENOTYPE_FLOOR = 0.15;
/** SpliceAI's "recommended" cut-off. */
export const SPLICING_SCORE = 0.5;
