import { z } from 'zod';
import { tumourSummarySchema } from './biomarkers.js';

/** With fewer, a target's usual depth and its noise cannot be told from one reference's own event. */
export const FEWEST_REFERENCES = 3;

export const COPY_NUMBER_VERDICTS = ['called', 'too_few_references', 'noisy', 'too_few_genes'] as const;
export type CopyNumberVerdict = (typeof COPY_NUMBER_VERDICTS)[number];

/**
 * `assessed`: one lost copy would have been seen. `uneven`: the reads are too few or too variable for that. `homologous`:
 * another gene shares its sequence. `low_purity`: a tumour's content is too low, or not known. The last three are the whole
 * sample's verdict.
 */
export const TARGET_STATES = [
  'assessed',
  'uneven',
  'homologous',
  'low_purity',
  'too_few_references',
  'noisy',
  'too_few_genes',
] as const;
export type TargetState = (typeof TARGET_STATES)[number];

/** How a result's copy number was called from depth. */
export const copyNumberSummarySchema = z.object({
  verdict: z.enum(COPY_NUMBER_VERDICTS),
  references: z.number(),
  targets: z.number(),
  not_assessed: z.number(),
  /** Each is so much of the panel that the loss or gain of all of it would look like no change. */
  dominant_genes: z.array(z.string()),
  /** Only in a tumour, where amplifications and homozygous losses are looked for in place of single copies. */
  tumour: tumourSummarySchema.optional(),
});
export type CopyNumberSummary = z.output<typeof copyNumberSummarySchema>;
