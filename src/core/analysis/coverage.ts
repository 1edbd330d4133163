import { z } from 'zod';
import { TARGET_STATES } from './copy-number.js';

/** The extents of a gene that a coverage view can use. */
export const GENE_REGIONS = ['gene', 'mRNA', 'CDS'] as const;
export type GeneRegion = (typeof GENE_REGIONS)[number];

/** `not_targeted`: no variants were called there, whatever the depth. `ambiguous`: the reads fit elsewhere too. */
export const GAP_REASONS = ['low_depth', 'ambiguous', 'not_targeted'] as const;
export type GapReason = (typeof GAP_REASONS)[number];

/** 0-based, with `end` excluded, as in BED. */
const place = { chrom: z.string(), start: z.number(), end: z.number() };

/** `dp15` and the like are percentages of the bases at that depth or more. */
export const depthFiguresSchema = z.object({
  bases: z.number(),
  mean_dp: z.number(),
  min_dp: z.number(),
  max_dp: z.number(),
  dp15: z.number(),
  dp30: z.number(),
  dp100: z.number(),
  percent_at_min_depth: z.number(),
});
export type DepthFigures = z.output<typeof depthFiguresSchema>;

const label = z.string().nullable();

/** The rows of each coverage table. The order of the keys is that of the file's columns. */
export const COVERAGE_ROWS = {
  targets: z.object({ ...place, name: label, gene: label, ...depthFiguresSchema.shape }),
  genes: z.object({
    ...place,
    gene: z.string(),
    transcript: z.string(),
    strand: z.enum(['+', '-']),
    region: z.enum(GENE_REGIONS),
    ...depthFiguresSchema.shape,
  }),
  /** `mRNA` is the whole exon and `CDS` its coding part. Exons are numbered along the transcript. */
  exons: z.object({
    ...place,
    gene: z.string(),
    transcript: z.string(),
    exon: z.number(),
    region: z.enum(GENE_REGIONS).exclude(['gene']),
    ...depthFiguresSchema.shape,
  }),
  gaps: z.object({
    ...place,
    gene: label,
    transcript: label,
    exon: z.number().nullable(),
    reason: z.enum(GAP_REASONS),
    bases: z.number(),
    mean_dp: z.number(),
    min_dp: z.number(),
    /** Null without ClinVar. */
    pathogenic_count: z.number().nullable(),
    /** ClinVar's pathogenic and likely pathogenic variants that touch the gap: `pos:REF>ALT:id`, joined by `&`. */
    pathogenic: label,
  }),
  /** A row for each stretch in which fragments are counted. A long exon has several. */
  copies: z.object({
    ...place,
    gene: label,
    transcript: label,
    exon: z.number().nullable(),
    reads: z.number(),
    /** These three are null where copy number was not called. */
    expected: z.number().nullable(),
    ratio: z.number().nullable(),
    /** The standard deviation that the ratio has with no event, by the references. */
    spread: z.number().nullable(),
    state: z.enum(TARGET_STATES),
  }),
};
export type CoverageTable = keyof typeof COVERAGE_ROWS;
export type CoverageRow<Table extends CoverageTable> = z.output<(typeof COVERAGE_ROWS)[Table]>;
/** A row of a table of depths. They all have `bases`, `mean_dp` and `min_dp`. */
export type DepthRow<Table extends Exclude<CoverageTable, 'copies'>> = CoverageRow<Table>;
export type CopyNumberRow = CoverageRow<'copies'>;
