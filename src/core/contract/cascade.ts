// What a sample says about a variant that is known from elsewhere, such as a relative's.
import { z } from 'zod';
import { ZYGOSITIES } from '../variants/columns.js';
import { byId, pageOf } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE, familialVariants } from './samples.js';

/** Each ground belongs to one state. It is worded by `family:ground.<name>`. */
export const ANSWER_GROUNDS = {
  called: 'present',
  /** On too few molecules for every cell to have it. */
  low_level: 'present',
  /** Inside a longer call, or as neighbouring calls on one haplotype. */
  spelt_otherwise: 'present',
  uncalled: 'present',
  reads: 'absent',
  stated: 'absent',
  copy_number: 'absent',
  breakpoints: 'absent',
  repeat_length: 'absent',
  not_analysed: 'not_assessable',
  not_understood: 'not_assessable',
  other_assembly: 'not_assessable',
  no_reads: 'not_assessable',
  too_few_reads: 'not_assessable',
  reads_removed: 'not_assessable',
  not_stated: 'not_assessable',
  doubtful_call: 'not_assessable',
  refuted: 'not_assessable',
  trace: 'not_assessable',
  homologous: 'not_assessable',
  other_change: 'not_assessable',
  not_measured: 'not_assessable',
  /** The patient has declined secondary findings, and it would be one. */
  declined: 'not_assessable',
} as const;
export type AnswerGround = keyof typeof ANSWER_GROUNDS;

export const variantAnswerSchema = z.object({
  /** As it was written. */
  asked: z.string(),
  /** The variant that it was taken to mean, on the sample's assembly. Both are null where it was not understood. */
  key: z.string().nullable(),
  name: z.string().nullable(),
  gene: z.string().nullable(),
  state: z.enum(['present', 'absent', 'not_assessable']),
  ground: z.enum(Object.keys(ANSWER_GROUNDS) as AnswerGround[]),
  /** The sample's own call that the answer rests on. */
  call: z.object({ id: z.string(), name: z.string() }).nullable(),
  zygosity: z.enum(ZYGOSITIES).nullable(),
  allele_depth: z.number().nullable(),
  read_depth: z.number().nullable(),
  /** Of an absent one: the least share of molecules that would be seen 19 times in 20. */
  limit: z.number().nullable(),
  /** Why it was not understood. */
  problem: z.object({ en: z.string(), ru: z.string() }).nullable(),
});
export type VariantAnswer = z.output<typeof variantAnswerSchema>;

const reportedInFamilySchema = z.object({
  key: z.string(),
  name: z.string(),
  /** The names of the samples whose reports include it. */
  relatives: z.array(z.string()),
});
export type ReportedInFamily = z.output<typeof reportedInFamilySchema>;

export const cascade = {
  ask: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/answers/',
    summary:
      "Whether a sample has a variant: present, absent at this depth, or not assessable. Without `variant`, for each of its referral's",
    input: byId.extend({ variant: familialVariants.element.optional() }),
    output: pageOf(variantAnswerSchema),
  },
  reported: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/family-findings/',
    summary: "The variants that the reports of a sample's relatives include, which it may be asked about",
    input: byId,
    output: pageOf(reportedInFamilySchema),
  },
} as const satisfies EndpointGroup;
