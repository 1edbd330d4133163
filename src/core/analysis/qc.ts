import { z } from 'zod';
import { hotspotSchema } from './hotspots.js';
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

/** From best to worst. */
export const QC_VERDICTS = ['pass', 'warn', 'fail'] as const;
export type QcVerdict = (typeof QC_VERDICTS)[number];

const measured = z.number().nullable();

/** The figures of `qc.json` that a list of samples shows. Shares are percentages. Null is unknown, never zero. */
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
  /** Whether the sample is as empty as a no-template control must be. It is judged for every sample. */
  is_empty: z.boolean(),
  /** Null when there were no reads to judge, as after importing a VCF. */
  verdict: z.enum(QC_VERDICTS).nullable(),
});
export type QcSummary = z.output<typeof qcSummarySchema>;

export const QC_CHECKS = [
  ...qcThresholdsSchema.keyof().options,
  'percent_at_min_depth',
  'contamination_value',
  'sex',
  'genes_found',
  'control_empty',
  'run_control',
] as const;

/** One reason for the verdict. `describeCheck` puts it in words. */
export const qcCheckSchema = z.object({
  name: z.enum(QC_CHECKS),
  verdict: z.enum(QC_VERDICTS),
  value: measured,
  limit: measured,
  /** Whether the limit is the least or the most that is allowed. */
  bound: z.enum(['min', 'max']).nullable(),
});
export type QcCheck = z.output<typeof qcCheckSchema>;

export const contaminationSchema = z.object({
  /** The 95% interval of `contamination_value`. */
  interval: z.tuple([z.number(), z.number()]).nullable(),
  /** The homozygous SNVs that the estimate rests on. */
  sites: z.number(),
  /** Why the value is unknown; its text is `qc:contamination.<reason>`. */
  reason: z.enum(['no_reads', 'few_sites', 'low_depth', 'tumour_imbalance']).nullable(),
});

export const sexEvidenceSchema = z.object({
  declared: z.enum(SEXES),
  /** SNVs on X outside the pseudoautosomal regions. */
  x_het: z.number(),
  x_hom: z.number(),
  /** Depth over that of the autosomes; null if the panel has no targets to tell. */
  x_depth_ratio: measured,
  y_depth_ratio: measured,
});

export const vcfStatsSchema = z.object({
  total_records: z.number(),
  pass_records: z.number(),
  /** Of a pair: the records of each `somatic_status`. */
  origins: z.record(z.string(), z.number()).optional(),
  callers: z.record(z.string(), z.number()),
  snp: z.number(),
  snp_ts_tv: measured,
  indel: z.number(),
  /** Substitutions of several bases, and structural variants. */
  other: z.number(),
});
export type VcfStats = z.output<typeof vcfStatsSchema>;

export const readProfileSchema = z.object({
  percent_q30: measured,
  percent_gc: measured,
  median_insert_size: measured,
  /** Mean base quality; index 0 is the first cycle. */
  cycle_quality: z.object({ R1: z.array(z.number()), R2: z.array(z.number()) }),
  /** Percent of reads; the index is the read's GC percentage. */
  gc_histogram: z.array(z.number()),
  /** Proper pairs; the index is the insert size in bases. */
  insert_size_histogram: z.array(z.number()),
});
export type ReadProfile = z.output<typeof readProfileSchema>;

export const coverageSummarySchema = z.object({
  min_depth: z.number(),
  genes: z.number(),
  /** Requested genes that the gene model lacks, so that nothing is known of their coverage. */
  missing_genes: z.array(z.string()),
  /** The genes' coding exons and splice sites, together with the targets. */
  required_bases: z.number(),
  gaps: z.number(),
  gap_bases: z.number(),
  /** Null without ClinVar. */
  pathogenic_in_gaps: measured,
});
export type CoverageSummary = z.output<typeof coverageSummarySchema>;

/** Families of this many fragments or more share the histogram's last bar. */
export const LARGEST_FAMILY_SHOWN = 50;

/** Of the molecules on the targets. A family is the read pairs, or single reads, of one molecule. */
export const umiQcSchema = z.object({
  molecules: z.number(),
  /** The mean depth in molecules. */
  unique_depth: measured,
  mean_family_size: measured,
  /** Molecules that were read once, so that nothing corrects their errors. */
  percent_singletons: measured,
  /** Molecules with reads of both strands. Null where the UMIs cannot pair strands. */
  percent_duplex: measured,
  /** Molecules; the index is the family's size. */
  family_size_histogram: z.array(z.number()),
});
export type UmiQc = z.output<typeof umiQcSchema>;

/** All of `qc.json`. */
export const qcSchema = qcSummarySchema.extend({
  percent_no_covered_nucleotides: measured,
  percent_round_uniformity_cov: measured,
  percent_at_min_depth: measured,
  median_dp: measured,
  checks: z.array(qcCheckSchema),
  contamination: contaminationSchema,
  sex: sexEvidenceSchema,
  vcf_stats: vcfStatsSchema,
  reads: readProfileSchema.nullable(),
  coverage: coverageSummarySchema.nullable(),
  /** Only where the reads are a consensus of UMI families. */
  umi: umiQcSchema.nullish(),
  /** Only in a somatic analysis of reads. */
  hotspots: z.array(hotspotSchema).nullish(),
});
export type Qc = z.output<typeof qcSchema>;
