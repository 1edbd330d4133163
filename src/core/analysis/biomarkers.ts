import { z } from 'zod';

/** `gene_copies` is amplifications and homozygous losses. */
export const BIOMARKER_TESTS = ['tmb', 'msi', 'gene_copies'] as const;
export type BiomarkerTest = (typeof BIOMARKER_TESTS)[number];

/** A panel's thresholds. docs/methods/biomarkers.md gives the source of each default. */
export const biomarkerSettingsSchema = z.object({
  /** Those that the test offers. */
  biomarkers: z.array(z.enum(BIOMARKER_TESTS)).default([...BIOMARKER_TESTS]),
  /** In percent. With less tumour, only a positive result stands. */
  biomarker_min_purity: z.number().min(0).max(100).default(20),
  /** Mutations a megabase. */
  tmb_high: z.number().positive().max(1000).default(10),
  tmb_min_megabases: z.number().positive().max(100).default(0.667),
  tmb_min_depth: z.int().min(1).max(50_000).default(100),
  tmb_min_ab: z.number().min(0).max(0.5).default(0.05),
  tmb_counts_synonymous: z.boolean().default(true),
  /** The share of unstable repeats, in percent. From half of it the result is indeterminate. */
  msi_high: z.number().positive().max(100).default(20),
  msi_min_sites: z.int().min(1).max(2000).default(30),
  /** Molecules that span a repeat. */
  msi_min_depth: z.int().min(10).max(50_000).default(60),
  /** In a tumour cell. */
  amplification_min_copies: z.number().min(3).max(100).default(6),
  loss_max_copies: z.number().min(0.1).max(0.9).default(0.5),
  /** Whether a call that the laboratory's other samples explain is filtered. Their background is shown either way. */
  background_filter: z.boolean().default(true),
});
export type BiomarkerSettings = z.output<typeof biomarkerSettingsSchema>;

/** The values of the column `biomarker`. */
export type Biomarker =
  (typeof POSITIVE_BIOMARKERS)[number] | 'tmb_low' | 'msi_stable' | 'indeterminate' | 'not_assessed';

export const POSITIVE_BIOMARKERS = ['tmb_high', 'msi_high', 'amplification', 'homozygous_loss'] as const;

/** Why a result is none, or how far it can be trusted. Each is worded by `review:biomarkerNote.<name>`. */
export type BiomarkerNote =
  | 'small_panel'
  | 'shallow'
  | 'no_genes'
  | 'no_germline_filter'
  | 'few_repeats'
  | 'low_purity'
  | 'unknown_purity'
  | 'maybe_germline'
  | 'near_threshold'
  | 'no_normal';

export const puritySchema = z.object({
  percent: z.number(),
  /** By a pathologist; or from the fractions of the somatic calls, with a normal or without. */
  source: z.enum(['stated', 'pair', 'tumour']),
});
export type Purity = z.output<typeof puritySchema>;

/** What a tumour's result rests on, beside its own reads. */
export const tumourSummarySchema = z.object({
  tests: z.array(z.enum(BIOMARKER_TESTS)),
  /** Null where it was neither stated nor could be estimated. */
  purity: puritySchema.nullable(),
  /** In percent, also where one was stated. */
  estimated_purity: z.number().nullable(),
  /** The other people whose reads gave the background. */
  background_normals: z.number(),
  background_tumours: z.number(),
  /** Of the panel's genes, those whose amplification, or whose homozygous loss, could not have been seen. */
  genes: z.number(),
  amplification_not_assessed: z.array(z.string()),
  loss_not_assessed: z.array(z.string()),
});
export type TumourSummary = z.output<typeof tumourSummarySchema>;

/** Without their normals, tumours must outvote one another's real changes, which takes more of them. */
export const FEWEST_NORMALS = 3;
export const FEWEST_TUMOURS = 5;

export const hasBackground = (tumour: TumourSummary | undefined): boolean =>
  tumour !== undefined &&
  (tumour.background_normals >= FEWEST_NORMALS || tumour.background_tumours >= FEWEST_TUMOURS);
