import { z } from 'zod';
import { MAX_VARIANT_NAME_LENGTH } from '../variants/variant.js';
import { byId, name } from './common.js';
import type { EndpointGroup } from './endpoint.js';
import { ONE_SAMPLE } from './samples.js';

/** What a read has at the variant, in the order in which reads are sorted. */
export const READ_ALLELES = ['alt', 'other', 'ref'] as const;
export type ReadAllele = (typeof READ_ALLELES)[number];

const position = z
  .int()
  .min(1)
  .max(2 ** 29);
const allele = z.string().min(1).max(MAX_VARIANT_NAME_LENGTH);

/** Positions are 1-based, as in VCF. */
const readSchema = z.object({
  /** Of the first of `bases`. */
  start: z.int(),
  /** One for each reference base: `*` where it is deleted, a space where skipped, and lower case under quality 20. */
  bases: z.string(),
  insertions: z.array(z.object({ after: z.int(), bases: z.string() })),
  is_reverse: z.boolean(),
  mapping_quality: z.int(),
  /** Null for a read that does not cover the variant. */
  allele: z.enum(READ_ALLELES).nullable(),
});
export type PileupRead = z.output<typeof readSchema>;

export const pileupSchema = z.object({
  /** The position of the first of `reference` and of `depth`. */
  start: z.int(),
  reference: z.string(),
  depth: z.array(z.int()),
  protein: z
    .object({
      gene: z.string(),
      transcript: z.string(),
      is_reverse: z.boolean(),
      /** `pos` is the middle base of the codon. */
      residues: z.array(z.object({ pos: z.int(), name: z.string(), number: z.int() })),
    })
    .nullable(),
  /** Of all the reads, by strand. Duplicates, secondary alignments and failed reads are left out everywhere. */
  alleles: z.record(z.enum(READ_ALLELES), z.object({ forward: z.int(), reverse: z.int() })),
  reads_count: z.int(),
  /** Past `max_reads`, an even selection. */
  reads: z.array(readSchema),
});
export type Pileup = z.output<typeof pileupSchema>;

export const pileup = {
  get: {
    ...ONE_SAMPLE,
    method: 'GET',
    path: 'samples/samples/{id}/pileup/',
    summary: 'The reads around a variant, sorted by their allele, with the reference and its amino acids',
    input: byId.extend({
      chrom: name,
      pos: position,
      ref: allele,
      alt: allele,
      transcript: name.optional(),
      /** The middle of the window; `pos` by default. */
      centre: position.optional(),
      flank: z.int().min(1).max(1000).default(100),
      max_reads: z.int().min(1).max(2000).default(500),
    }),
    output: pileupSchema,
  },
} as const satisfies EndpointGroup;
