import { z } from 'zod';
import { parseReadStructure, umiTracks, type ReadStructure, type Segment } from './read-structure.js';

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
export const preprocessingSchema = z
  .object({
    /** Cuts adapters and poly-G tails, and drops reads that are short or of poor quality. */
    trim: z.boolean().default(true),
    /** Without them, adapters are found from the overlap of mates or, in single reads, among the common kits'. */
    adapterR1: adapter.optional(),
    adapterR2: adapter.optional(),
    /** Cuts each read back from its end while the mean quality of four bases is under this. */
    tailQuality: z.number().int().min(1).max(30).optional(),
    /** Shorter reads are dropped. */
    minLength: z.number().int().min(1).max(500).optional(),
    /** As the kit states it, such as `12M16S+T` or `2M1S+T 2M1S+T`. */
    readStructure: z
      .string()
      .max(200)
      .refine((text) => parseReadStructure(text) !== null, 'core:validation.readStructure')
      .nullish(),
    /** A short form of the commonest read structures. */
    umi: umiSchema.nullish(),
    /** Unless false, the reads that share a UMI are merged. If false, the best of them is kept as it is. */
    consensus: z.boolean().optional(),
  })
  .refine(({ readStructure, umi }) => !(readStructure && umi), {
    path: ['readStructure'],
    message: 'core:validation.umiTwice',
  });
export type Preprocessing = z.output<typeof preprocessingSchema>;

function structureOfUmi({ location, length, skip }: Umi): ReadStructure {
  const umi: Segment = { kind: 'M', length };
  const skipped: Segment[] = skip > 0 ? [{ kind: 'S', length: skip }] : [];
  if (location === 'I1' || location === 'I2') return { [location]: [...skipped, umi] };
  const read: Segment[] = [umi, ...skipped, { kind: 'T', length: null }];
  return location === 'both' ? { R1: read, R2: read } : { [location]: read };
}

export function readStructureOf({ readStructure, umi }: Preprocessing): ReadStructure {
  return umi ? structureOfUmi(umi) : (parseReadStructure(readStructure ?? '') ?? {});
}

export const hasUmis = (settings: Preprocessing): boolean => umiTracks(readStructureOf(settings)).length > 0;

export const wantsConsensus = (settings: Preprocessing): boolean =>
  hasUmis(settings) && settings.consensus !== false;
