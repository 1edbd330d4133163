import type { Rescue } from '../filter/criteria.js';
import type { BiomarkerValues } from '../findings/biomarker.js';
import type { Column, ColumnValues } from './columns.js';

/** One allele, left-aligned and trimmed. `pos` and `end` are 1-based, as in VCF. */
export interface Allele {
  chrom: string;
  pos: number;
  ref: string;
  alt: string;
  /** Only for symbolic alleles. */
  end?: number | null;
}

/** What one caller saw. Null is unknown, never zero. */
export interface CallerEvidence {
  caller: string;
  qual: number | null;
  read_depth: number | null;
  allele_depth: number | null;
  ab: number | null;
}

/** The values of the kinds' own `call` columns. */
export interface KindCallValues extends BiomarkerValues {
  copy_number?: number;
  outer_start?: number;
  outer_end?: number;
  depth_ratio?: number;
  mosaic_level?: number;
  repeat_locus?: string;
  repeat_alleles?: string;
  repeat_range?: string;
}

/** The values of the kinds' own `annotation` columns. */
export interface KindAnnotation {
  background_ab: number | null;
  background_samples: string | null;
  sv_length: number | null;
  gene_parts: string | null;
  iscn: string | null;
  haploinsufficiency: string | null;
  triplosensitivity: string | null;
  clinvar_overlapping: string | null;
  repeat_verdict: string | null;
  repeat_disease: string | null;
  repeat_normal: string | null;
  repeat_intermediate: string | null;
  repeat_pathogenic: string | null;
}

/** An allele with what its call, if it has one, says of its ends and its copies. */
export type CalledAllele = Allele &
  KindCallValues & { callers?: string | null; hz?: string | null; filter?: string | null };

/** What a tumour's matched normal has at a call. */
export type PairValues = Pick<
  ColumnValues<'call'>,
  'somatic_status' | 'normal_depth' | 'normal_allele_depth' | 'normal_ab'
>;

/** An allele as called in one sample. */
export type Call = Omit<ColumnValues<'call'>, keyof PairValues | 'lifted_from'> &
  Partial<PairValues & Pick<ColumnValues<'call'>, 'lifted_from'>> &
  Allele &
  KindCallValues & { evidence: CallerEvidence[] };

export const withFlag = (call: Call, flag: string): Call => ({
  ...call,
  flags: call.flags ? `${call.flags}&${flag}` : flag,
});

/** What an allele does to one transcript. */
export type TranscriptEffect = Pick<
  ColumnValues<'annotation'>,
  'gene' | 'transcript' | 'exon' | 'intron' | 'cdna' | 'protein' | 'func' | 'impact' | 'local' | 'warnings'
>;

/** The main transcript's effect and the sources' values; `transcripts` has every effect, the main one first. */
export type Annotation = ColumnValues<'annotation'> &
  KindAnnotation & {
    transcripts: TranscriptEffect[];
    /** The values of the reference's `extraColumns`; null if it has none. */
    extra: Record<string, string | number | null> | null;
  };

/** The values of the `warnings` column. Each is explained by the text `annotation:warning.<name>`. */
export const ANNOTATION_WARNINGS = [
  'ref_mismatch',
  'unknown_contig',
  'transcript_differs',
  'incomplete_cds',
  'gnomad_discordant',
  'hgmd_reference_allele',
  'other_mitochondrion',
  'not_lifted',
  'ref_changed',
  'mane_plus_clinical',
  'known_by_part',
  'known_with_neighbour',
  'known_by_overlap',
  'class_of_other_allele',
  'codon_shared',
  'codon_phase_unknown',
] as const;
export type AnnotationWarning = (typeof ANNOTATION_WARNINGS)[number];

export type AnnotatedCall = Call & Annotation;

/** An allele's, or all null. */
type Place = { [Key in keyof Allele]-?: Exclude<Allele[Key], undefined> | null };

/** A finding of any kind, as the API gives it. `id` is its key; a site's own columns come beside the registry's. */
export type VariantRow = ColumnValues<Column['origin']> &
  KindAnnotation &
  Place & {
    id: string;
    transcripts?: TranscriptEffect[];
    evidence?: CallerEvidence[];
    /** Set where the filter's limits would have dropped the row but for this criterion. */
    kept_as?: Rescue | null;
  };

export type PlacedRow = VariantRow & Allele;

/** False for a finding that has no place on the genome, such as a biomarker. */
export const hasPlace = (row: VariantRow): row is PlacedRow => row.pos !== null;

/** The longest HGVS name, or other spelling of a variant, that is read. */
export const MAX_VARIANT_NAME_LENGTH = 10_000;

const REFSEQ_CHROMOSOME = /^NC_0000(\d\d)\.\d+$/;

let lastContig = { name: '', canonical: '' };

/** One spelling for a human chromosome: `chr17`, `17` and `NC_000017.11` give `17`; `chrM` gives `MT`. */
export function canonicalContig(name: string): string {
  // A file asks for one contig many thousand times in a row.
  if (name !== lastContig.name) lastContig = { name, canonical: spellCanonically(name) };
  return lastContig.canonical;
}

function spellCanonically(name: string): string {
  const refseq = Number(REFSEQ_CHROMOSOME.exec(name)?.[1]);
  if (refseq >= 1 && refseq <= 24) return ['X', 'Y'][refseq - 23] ?? String(refseq);
  const bare = name.replace(/^chr/i, '');
  if (/^(MT?|NC_012920(\.\d+)?)$/i.test(bare)) return 'MT';
  return /^[xy]$/.test(bare) ? bare.toUpperCase() : bare;
}

/** A variant's identity within its assembly, such as `17-43124027-ACT-A`. What people decide is kept under it. */
export function variantKey({ chrom, pos, ref, alt, end }: Allele): string {
  const key = `${canonicalContig(chrom)}-${pos}-${ref}-${alt}`;
  return alt.startsWith('<') && end != null ? `${key}-${end}` : key;
}
