import { z } from 'zod';

export const VARIANT_CLASSES = ['snv', 'indel', 'large'] as const;

/** Fractions from 0 to 1; null where there was nothing to divide by. */
export const accuracySchema = z.object({
  /** Truth variants that were found. */
  tp: z.number(),
  /** Calls that were right. It differs from `tp` where the two sides spell a change with more or fewer records. */
  tp_calls: z.number(),
  fp: z.number(),
  fn: z.number(),
  recall: z.number().nullable(),
  precision: z.number().nullable(),
  f_measure: z.number().nullable(),
});
export type Accuracy = z.output<typeof accuracySchema>;

/** A missed truth variant (FN) or a false call (FP). `pos` is 1-based. */
export const discordanceSchema = z.object({
  kind: z.enum(['FN', 'FP']),
  type: z.enum(VARIANT_CLASSES),
  chrom: z.string(),
  pos: z.number(),
  ref: z.string(),
  alt: z.string(),
  hz: z.string().nullable(),
  read_depth: z.number().nullable(),
  ab: z.number().nullable(),
  /** `absent` from the other side; there with another `genotype`; or called but `filtered`. */
  reason: z.enum(['absent', 'genotype', 'filtered']),
});
export type Discordance = z.output<typeof discordanceSchema>;

export const comparisonSchema = z.object({
  snv: accuracySchema,
  indel: accuracySchema,
  /** Of the SNVs and the indels. */
  all: accuracySchema,
  /** Only where the truth has large events. */
  large: accuracySchema.optional(),
  /** The confident bases that are also targets. */
  compared_bases: z.number(),
  /** Repeats, and large events where the truth has none, which are not compared. */
  skipped: z.number(),
  discordant: z.array(discordanceSchema),
});
export type Comparison = z.output<typeof comparisonSchema>;

/** The rows of its table of figures. */
export const accuracyRows = (
  comparison: Pick<Comparison, 'snv' | 'indel' | 'all' | 'large'>,
): (Accuracy & { type: string })[] =>
  (['snv', 'indel', 'all', 'large'] as const).flatMap((type) => {
    const accuracy = comparison[type];
    return accuracy ? { type, ...accuracy } : [];
  });
