import type { CodingChange } from '../../../genomics/synthetic/coding-changes.js';

/** Raise it with any change to the generated data, so that homes with the old data make it again. */
export const EXOME_VERSION = 1;
export const EXOME_SEED = 17;

export const CONTIG_COUNT = 22;
export const GENES_PER_CONTIG = 100;

/** From 1. The prefix is not the small demo's, so that a symbol means one gene. */
export const geneSymbol = (number: number): string => `SYNX${number}`;

export const TRIO = {
  child: 'SYNTH-EXOME-CHILD',
  mother: 'SYNTH-EXOME-MOTHER',
  father: 'SYNTH-EXOME-FATHER',
};
export type TrioPart = keyof typeof TRIO;

/** People with calls in the first genes only. Each takes a task, so they are just enough to fill more than a page. */
export const SCREENED = Array.from({ length: 24 }, (_, index) => `S${String(index + 1).padStart(3, '0')}`);
export const SCREENED_GENES = 30;

interface PlantPlan {
  gene: string;
  exon: number;
  change: CodingChange;
  significance: string | null;
  /** In the population; null is never seen. */
  frequency: number | null;
  copies: Record<TrioPart, number>;
}

// prettier-ignore
export const PLANTED = {
  // These two are a compound heterozygote.
  maternal: { gene: 'SYNX412', exon: 2, change: 'frameshift_deletion', significance: 'Pathogenic', frequency: 0.0001, copies: { child: 1, mother: 1, father: 0 } },
  paternal: { gene: 'SYNX412', exon: 3, change: 'splice_donor_variant', significance: null, frequency: 0.00002, copies: { child: 1, mother: 0, father: 1 } },
  deNovo: { gene: 'SYNX1130', exon: 2, change: 'stop_gained', significance: null, frequency: null, copies: { child: 1, mother: 0, father: 0 } },
  homozygous: { gene: 'SYNX1875', exon: 2, change: 'frameshift_insertion', significance: 'Likely_pathogenic', frequency: 0.0004, copies: { child: 2, mother: 1, father: 1 } },
  // Every screened person has it too.
  shared: { gene: 'SYNX7', exon: 2, change: 'inframe_deletion', significance: 'Benign', frequency: 0.48, copies: { child: 1, mother: 1, father: 1 } },
} satisfies Record<string, PlantPlan>;
export type PlantedPart = keyof typeof PLANTED;

/** The child's signs, which are those of the compound heterozygote's gene. */
export const CHILD_SIGNS = [
  'Synthetic progressive muscle weakness',
  'Synthetic congenital cardiac hypertrophy',
  'Synthetic bilateral retinal atrophy',
];
