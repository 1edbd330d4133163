import { z } from 'zod';

/** `possibly_same` and `different` are what a panel says when it is too small to say more. */
export const RELATIONS = [
  'same',
  'possibly_same',
  'parent_child',
  'siblings',
  'second_degree',
  'unrelated',
  'different',
  'unknown',
] as const;
export type Relation = (typeof RELATIONS)[number];

/** How two samples' genotypes compare. */
export const samplePairSchema = z.object({
  relation: z.enum(RELATIONS),
  /** SNVs that either sample has and that both were read at. */
  sites: z.number(),
  /** The fraction of them with the same genotype. */
  concordance: z.number().nullable(),
  /** About 1 for one person, 0.5 for the first degree and 0 for strangers. */
  relatedness: z.number().nullable(),
  /** Sites where the two share no allele. */
  ibs0: z.number(),
});
export type SamplePair = z.output<typeof samplePairSchema>;

/** Gravest first. `mismatch`: one patient's samples differ. `duplicate`: samples not said to be one person's are alike. */
export const FINDING_KINDS = ['swapped', 'mismatch', 'sex', 'duplicate', 'related'] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];
