import type { Interval } from '../intervals.js';

/** 0-based, with `end` excluded. */
export interface Span {
  start: number;
  end: number;
}

/** Why a transcript comes before the gene's others, best first. */
export const TRANSCRIPT_RANKS = [
  'mane_select',
  'mane_plus_clinical',
  'canonical',
  'curated',
  'other',
] as const;
export type TranscriptRank = (typeof TRANSCRIPT_RANKS)[number];

/**
 * How the transcript's own sequence differs from the genome, as its publisher states it. After a
 * `substitution` the numbering still holds; after an indel it does not, in the UTRs or throughout.
 */
export type Difference = 'substitution' | 'utr_indel' | 'indel';

export interface GeneIds {
  symbol: string;
  /** Such as `HGNC:1100`. */
  hgncId: string | null;
  ncbiId: string | null;
  ensemblId: string | null;
}

/** Positions are on the genome, 0-based with `end` excluded; `chrom` is spelt as `canonicalContig` does. */
export interface Transcript extends Interval {
  /** With its version: `NM_007294.4`. */
  id: string;
  /** The same transcript in the other of RefSeq and Ensembl, where MANE pairs them. */
  twinId: string | null;
  proteinId: string | null;
  gene: Gene;
  strand: 1 | -1;
  /** In the genome's order, so exon 1 is the last on the minus strand. */
  exons: Span[];
  /** From the start codon to the stop codon, both included; null for a non-coding transcript. */
  cds: Span | null;
  /** Bases before the first whole codon, in a CDS whose start is not known. */
  phase: number;
  biotype: string;
  rank: TranscriptRank;
  difference: Difference | null;
  /** TGA inside the CDS is selenocysteine. */
  hasSelenocysteine: boolean;
}

/** A gene on one contig: one of the pseudoautosomal regions has an entry on X and another on Y. */
export interface Gene extends Interval, GeneIds {
  previousSymbols: string[];
  synonyms: string[];
  /** The main one first. */
  transcripts: Transcript[];
}

export const withoutVersion = (id: string): string => id.replace(/\.\d+$/, '');

/** The coding part of each exon, in the genome's order. */
export function codingExons({ exons, cds }: Pick<Transcript, 'exons' | 'cds'>): Span[] {
  if (!cds) return [];
  return exons
    .map(({ start, end }) => ({ start: Math.max(start, cds.start), end: Math.min(end, cds.end) }))
    .filter(({ start, end }) => start < end);
}

export const totalLength = (spans: Span[]): number =>
  spans.reduce((sum, { start, end }) => sum + end - start, 0);

/** Whether one of `ids` names this transcript or its twin, in any version. */
export function isNamedIn({ id, twinId }: Transcript, unversionedIds: ReadonlySet<string>): boolean {
  if (unversionedIds.size === 0) return false;
  return (
    unversionedIds.has(withoutVersion(id)) || (twinId !== null && unversionedIds.has(withoutVersion(twinId)))
  );
}

/** The gene's transcript among a panel's choices, else its main one. */
export function mainTranscript(gene: Gene, preferred: readonly string[] = []): Transcript {
  const ids = new Set(preferred.map(withoutVersion));
  return gene.transcripts.find((transcript) => isNamedIn(transcript, ids)) ?? gene.transcripts[0]!;
}
