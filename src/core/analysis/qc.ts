import { z } from 'zod';
import { SEXES } from './kinds.js';

/** A panel's limits. One that is left out is not judged. */
export const qcThresholdsSchema = z
  .object({
    total_reads: z.number().nonnegative(),
    mean_dp: z.number().nonnegative(),
    percent_duplication: z.number().min(0).max(100),
    enrichment_efficiency: z.number().min(0).max(100),
    on_target_reads: z.number().min(0).max(100),
    percent_no_covered_nucleotides: z.number().min(0).max(100),
    percent_round_uniformity_cov: z.number().min(0).max(100),
  })
  .partial();
export type QcThresholds = z.output<typeof qcThresholdsSchema>;

export const QC_VERDICTS = ['pass', 'warn', 'fail'] as const;
export type QcVerdict = (typeof QC_VERDICTS)[number];

const measured = z.number().nullable();

/** The figures of `qc.json` that a list of samples shows. Null is unknown, never zero. */
export const qcSummarySchema = z.object({
  total_reads: measured,
  pf_reads_aligned: measured,
  percent_duplication: measured,
  on_target_reads: measured,
  enrichment_efficiency: measured,
  contamination_value: measured,
  mean_dp: measured,
  dp15: measured,
  dp30: measured,
  dp100: measured,
  uniformity_cov: measured,
  no_covered_nucleotides: measured,
  target_territory: measured,
  inferred_sex: z.enum(SEXES),
  /** Null when there were no reads to judge, as after importing a VCF. */
  verdict: z.enum(QC_VERDICTS).nullable(),
});
export type QcSummary = z.output<typeof qcSummarySchema>;

/** All of `qc.json`. */
export const qcSchema = qcSummarySchema.extend({});
export type Qc = z.output<typeof qcSchema>;
