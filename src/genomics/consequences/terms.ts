import { IMPACTS, type Impact } from '../../core/variants/columns.js';

/** Sequence Ontology terms with Ensembl's impact levels, in its order from the most severe. */
export const TERM_IMPACTS = {
  transcript_ablation: 'HIGH',
  splice_acceptor_variant: 'HIGH',
  splice_donor_variant: 'HIGH',
  stop_gained: 'HIGH',
  frameshift_variant: 'HIGH',
  stop_lost: 'HIGH',
  start_lost: 'HIGH',
  transcript_amplification: 'HIGH',
  feature_elongation: 'HIGH',
  feature_truncation: 'HIGH',
  inframe_insertion: 'MODERATE',
  inframe_deletion: 'MODERATE',
  missense_variant: 'MODERATE',
  protein_altering_variant: 'MODERATE',
  splice_donor_5th_base_variant: 'LOW',
  splice_region_variant: 'LOW',
  splice_donor_region_variant: 'LOW',
  splice_polypyrimidine_tract_variant: 'LOW',
  start_retained_variant: 'LOW',
  stop_retained_variant: 'LOW',
  synonymous_variant: 'LOW',
  // Ensembl says MODIFIER. Here it means a coding change that could not be worked out, which is not harmless.
  coding_sequence_variant: 'UNKNOWN',
  '5_prime_UTR_variant': 'MODIFIER',
  '3_prime_UTR_variant': 'MODIFIER',
  non_coding_transcript_exon_variant: 'MODIFIER',
  intron_variant: 'MODIFIER',
  NMD_transcript_variant: 'MODIFIER',
  non_coding_transcript_variant: 'MODIFIER',
  upstream_gene_variant: 'MODIFIER',
  downstream_gene_variant: 'MODIFIER',
  intergenic_variant: 'MODIFIER',
} as const satisfies Record<string, Impact>;

export type Term = keyof typeof TERM_IMPACTS;

const SEVERITY = new Map((Object.keys(TERM_IMPACTS) as Term[]).map((term, index) => [term, index]));

/** Lower is more severe. */
export const severityOf = (term: Term): number => SEVERITY.get(term)!;

export function bySeverity(terms: Term[]): Term[] {
  return terms.length === 1 ? terms : [...new Set(terms)].sort((a, b) => severityOf(a) - severityOf(b));
}

export function worseImpact(a: Impact, b: Impact): Impact {
  return IMPACTS.indexOf(a) >= IMPACTS.indexOf(b) ? a : b;
}

/** The values of the `local` column. `exon` is the coding part of one. */
export type Local =
  | 'splice_site'
  | 'exon'
  | 'utr5'
  | 'utr3'
  | 'noncoding_exon'
  | 'intron'
  | 'upstream'
  | 'downstream'
  | 'intergenic';

const LOCALS: Partial<Record<Term, Local | null>> = {
  splice_acceptor_variant: 'splice_site',
  splice_donor_variant: 'splice_site',
  splice_donor_5th_base_variant: null,
  splice_region_variant: null,
  splice_donor_region_variant: null,
  splice_polypyrimidine_tract_variant: null,
  feature_truncation: null,
  '5_prime_UTR_variant': 'utr5',
  '3_prime_UTR_variant': 'utr3',
  non_coding_transcript_exon_variant: 'noncoding_exon',
  intron_variant: 'intron',
  NMD_transcript_variant: null,
  non_coding_transcript_variant: null,
  upstream_gene_variant: 'upstream',
  downstream_gene_variant: 'downstream',
  intergenic_variant: 'intergenic',
};

/** By the most severe term that tells a place; those not listed above are changes to an exon. */
export function localOf(sortedTerms: Term[]): Local {
  for (const term of sortedTerms) {
    const local = LOCALS[term];
    if (local !== null) return local ?? 'exon';
  }
  return 'intron';
}
