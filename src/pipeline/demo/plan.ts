import type { Sex } from '../../core/analysis/kinds.js';
import type { CodingChange } from '../../genomics/synthetic/coding-changes.js';
import type { GenePlan } from '../../genomics/synthetic/genes.js';

/** Raise it with any change to the generated data, so that homes with the old data make it again. */
export const DEMO_VERSION = 1;
export const DEMO_SEED = 38;

export const CONTIG_LENGTHS = { synth1: 36_000, synth2: 24_000 };

export const GENES: GenePlan[] = [
  { symbol: 'SYNTH1', chrom: 'synth1', start: 2_000, strand: '+', exonCount: 6 },
  { symbol: 'SYNTH2', chrom: 'synth1', start: 13_000, strand: '-', exonCount: 5 },
  { symbol: 'SYNTH3', chrom: 'synth1', start: 24_000, strand: '+', exonCount: 4 },
  { symbol: 'SYNTH4', chrom: 'synth2', start: 3_000, strand: '-', exonCount: 5 },
  { symbol: 'SYNTH5', chrom: 'synth2', start: 14_000, strand: '+', exonCount: 4 },
];

export const SAMPLES: { name: string; sex: Sex; lanes: number }[] = [
  { name: 'SYNTH-A', sex: 'female', lanes: 2 },
  { name: 'SYNTH-B', sex: 'male', lanes: 1 },
  { name: 'SYNTH-C', sex: 'female', lanes: 1 },
];

export interface VariantPlan {
  gene: string;
  exon: number;
  change: CodingChange;
  /** Null leaves it out of the ClinVar-shaped file. */
  significance: string | null;
  /** The copies that each sample has, in the order of SAMPLES. */
  copies: number[];
}

// prettier-ignore
export const VARIANTS: VariantPlan[] = [
  { gene: 'SYNTH1', exon: 2, change: 'stop_gained', significance: 'Pathogenic', copies: [1, 0, 0] },
  { gene: 'SYNTH1', exon: 3, change: 'synonymous_variant', significance: 'Benign', copies: [2, 1, 1] },
  { gene: 'SYNTH1', exon: 4, change: 'splice_donor_variant', significance: 'Likely_pathogenic', copies: [0, 1, 0] },
  { gene: 'SYNTH1', exon: 5, change: 'missense_variant', significance: 'Pathogenic', copies: [0, 0, 0] },
  { gene: 'SYNTH2', exon: 2, change: 'frameshift_deletion', significance: 'Pathogenic', copies: [0, 2, 0] },
  { gene: 'SYNTH2', exon: 3, change: 'missense_variant', significance: 'Uncertain_significance', copies: [1, 0, 1] },
  { gene: 'SYNTH2', exon: 4, change: 'inframe_insertion', significance: null, copies: [0, 0, 1] },
  { gene: 'SYNTH3', exon: 2, change: 'inframe_deletion', significance: 'Likely_benign', copies: [2, 0, 1] },
  { gene: 'SYNTH3', exon: 3, change: 'missense_variant', significance: 'Benign', copies: [1, 2, 2] },
  { gene: 'SYNTH4', exon: 2, change: 'frameshift_insertion', significance: null, copies: [1, 0, 0] },
  { gene: 'SYNTH4', exon: 3, change: 'missense_variant', significance: 'Conflicting_classifications_of_pathogenicity', copies: [0, 1, 0] },
  { gene: 'SYNTH4', exon: 4, change: 'synonymous_variant', significance: null, copies: [1, 1, 0] },
  { gene: 'SYNTH5', exon: 2, change: 'missense_variant', significance: null, copies: [0, 1, 2] },
  { gene: 'SYNTH5', exon: 3, change: 'stop_gained', significance: 'Pathogenic/Likely_pathogenic', copies: [0, 0, 0] },
];

/** A variant of VARIANTS, as `gene/exon`. */
export type Site = `${string}/${number}`;

export interface CasePlan {
  name: string;
  sex: Sex;
  depth: number;
  /** The share of the molecules that carry each variant. */
  fractions: Record<Site, number>;
  /** The variants that lie on the second haplotype. */
  paternal?: Site[];
  /** Exons that one copy of a gene lacks. */
  deleted?: { gene: string; exons: number[] };
}

/** The samples that the demo has beyond SAMPLES, each for something that it shows. */
// prettier-ignore
export const CASES = {
  // Of SYNTH-A and SYNTH-B: compound heterozygous in SYNTH1, with a de novo stop in SYNTH5.
  child: {
    name: 'SYNTH-CHILD', sex: 'female', depth: 80,
    fractions: { 'SYNTH1/2': 0.5, 'SYNTH1/3': 0.5, 'SYNTH1/4': 0.5, 'SYNTH2/2': 0.5, 'SYNTH3/2': 0.5, 'SYNTH3/3': 1, 'SYNTH4/4': 1, 'SYNTH5/3': 0.5 },
    paternal: ['SYNTH1/4', 'SYNTH2/2'],
  },
  tumour: {
    name: 'SYNTH-TUMOUR', sex: 'male', depth: 200,
    fractions: { 'SYNTH1/3': 0.5, 'SYNTH1/5': 0.24, 'SYNTH2/2': 0.12, 'SYNTH3/3': 1, 'SYNTH4/2': 0.08 },
  },
  shallow: { name: 'SYNTH-LOW', sex: 'male', depth: 14, fractions: { 'SYNTH1/3': 1, 'SYNTH3/3': 1, 'SYNTH5/2': 1 } },
  unanalysed: { name: 'SYNTH-NEW', sex: 'female', depth: 50, fractions: { 'SYNTH1/5': 0.5, 'SYNTH3/3': 1 } },
  deletion: { name: 'SYNTH-EXONS', sex: 'male', depth: 80, fractions: { 'SYNTH3/3': 1, 'SYNTH4/4': 0.5 }, deleted: { gene: 'SYNTH1', exons: [3, 4] } },
} satisfies Record<string, CasePlan>;

/** The population frequencies in the demo's gnomAD-shaped file. The other variants are absent from it. */
export const FREQUENCIES: Record<Site, number | undefined> = {
  'SYNTH1/2': 0.00002,
  'SYNTH1/3': 0.41,
  'SYNTH2/2': 0.0003,
  'SYNTH2/3': 0.0008,
  'SYNTH3/2': 0.06,
  'SYNTH3/3': 0.72,
  'SYNTH4/3': 0.002,
  'SYNTH4/4': 0.23,
  'SYNTH5/2': 0.18,
};
