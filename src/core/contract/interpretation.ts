import { z } from 'zod';
import { byId, moment } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { FILTER_LIMITS } from '../filter/tree.js';
import { clinicalRelevance, pathogenClass } from './mutations.js';
import { ONE_SAMPLE } from './samples.js';

const fraction = z.number().min(0).max(1);
const meanDepth = z.number().nonnegative().optional();
const uniformity = z.number().min(0).max(100).optional();
const uncoveredBases = z.int().nonnegative().optional();

/** A panel's part in automatic interpretation. No alignment depends on it. A limit that is left out is not judged. */
export const interpretationSettingsSchema = z.object({
  ai: z.boolean().default(false),
  report_include_pathogen_classes: z
    .array(pathogenClass)
    .max(6)
    .default(['CLASS4_LIKELYPATHOGINIC', 'CLASS5_PATHOGENIC']),
  /** For somatic samples only. */
  report_include_clinical_relevance_classes: z.array(clinicalRelevance).max(4).default([1, 2]),
  report_source: z.enum(['databases', 'clinvar', 'both']).default('both'),
  report_filter: z.string().max(FILTER_LIMITS.characters).default(''),
  /** Technical artifacts are left out of the report. */
  report_ignore_technical_artifact: z.boolean().default(true),
  report_low_rd: z.int().nonnegative().optional(),
  report_low_ab: fraction.optional(),
  report_high_ab: fraction.optional(),
  germ_ai_mean_dp: meanDepth,
  germ_ai_round_uniformity_cov: uniformity,
  germ_ai_no_covered_nucleotides: uncoveredBases,
  somat_ai_mean_dp: meanDepth,
  somat_ai_round_uniformity_cov: uniformity,
  somat_ai_no_covered_nucleotides: uncoveredBases,
});
export type InterpretationSettings = z.output<typeof interpretationSettingsSchema>;

/** Why a call of a reportable class is left for a person. Each has the text `mutations:review.<name>`. */
export const REVIEW_REASONS = [
  'low_rd',
  'low_ab',
  'unknown_rd',
  'unknown_ab',
  'filtered',
  'conflict',
  'possible_artifact',
  'other_allele',
] as const;
export type ReviewReason = (typeof REVIEW_REASONS)[number];

export const interpretationSchema = z.object({
  /** `manual`: the sample is left for a person, for `reasons`. No status means that the sample is negative. */
  status: z.enum(['not_run', 'manual', 'done']),
  /** With `done`, what the rules had to do without. */
  reasons: z.array(z.string()),
  /** The keys of the variants that the rules put in the report. */
  included: z.array(z.string()),
  flagged: z.array(z.object({ variant_id: z.string(), reasons: z.array(z.enum(REVIEW_REASONS)) })),
  /** As they were then. */
  settings: interpretationSettingsSchema.nullable(),
  created: moment.nullable(),
});
export type Interpretation = z.output<typeof interpretationSchema>;

export const interpretation = {
  get: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/interpretation/',
    summary: "What automatic interpretation made of a sample's current result",
    input: byId,
    output: interpretationSchema,
  },
  run: {
    ...ONE_SAMPLE,
    method: 'POST',
    path: 'samples/samples/{id}/interpretation/',
    summary: "Interpret an open sample again, by the panel's settings and the databases as they are now",
    repeatable: true,
    input: byId,
    output: interpretationSchema,
  },
} as const satisfies EndpointGroup;
