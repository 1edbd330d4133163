import { z } from 'zod';

/** Where a unique molecular identifier lies: at the start of one read or of both, or in an index read. */
export const UMI_LOCATIONS = ['R1', 'R2', 'both', 'I1', 'I2'] as const;

export const umiSchema = z.object({
  location: z.enum(UMI_LOCATIONS),
  length: z.number().int().min(1).max(64),
  /** Bases to pass over: a spacer after the UMI in a read, or the sample's barcode before it in an index read. */
  skip: z.number().int().min(0).max(64).default(0),
});
export type Umi = z.output<typeof umiSchema>;

const adapter = z.string().regex(/^[ACGT]{6,100}$/);

/** How a panel's reads are prepared before alignment. */
export const preprocessingSchema = z.object({
  /** Cuts adapters and poly-G tails, and drops reads that are short or of poor quality. */
  trim: z.boolean().default(true),
  /** Without them, adapters are found from the overlap of mates or, in single reads, among the common kits'. */
  adapterR1: adapter.optional(),
  adapterR2: adapter.optional(),
  /** Cuts each read back from its end while the mean quality of four bases is under this. */
  tailQuality: z.number().int().min(1).max(30).optional(),
  /** Shorter reads are dropped. */
  minLength: z.number().int().min(1).max(500).optional(),
  umi: umiSchema.nullish(),
});
export type Preprocessing = z.output<typeof preprocessingSchema>;
