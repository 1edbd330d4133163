import type { PlacedTranscript } from '../genes/placed-transcript.js';
import type { Span } from '../genes/transcript.js';
import type { Edit } from '../hgvs/edit.js';
import type { Term } from './terms.js';

/** Where an edit lies in a transcript. Exons and introns are numbered from 1. */
export interface Regions {
  terms: Term[];
  exons: number[];
  introns: number[];
  touchesCds: boolean;
}

/** The stretches in which the bases differ: a long substitution may leave its middle as it was. */
export function changedSpans(edit: Edit): Span[] {
  const { start, deleted, inserted } = edit;
  if (deleted.length !== inserted.length || deleted.length <= 2) return [edit];
  const spans: Span[] = [];
  for (let at = 0; at < deleted.length; at++) {
    if (deleted[at] === inserted[at]) continue;
    const last = spans.at(-1);
    if (last?.end === start + at) last.end++;
    else spans.push({ start: start + at, end: start + at + 1 });
  }
  return spans;
}

/** An insertion touches a stretch only if it has bases of it on both sides. */
export const touches = (span: Span, start: number, end: number): boolean =>
  span.start < end && span.end > start;

/** The splice terms as Ensembl's VEP defines them, for the intron from `donor` up to `acceptor`. */
function intronTerms(span: Span, donor: number, acceptor: number, terms: Term[]): void {
  const insertionAt = span.start === span.end ? span.start : NaN;
  const inIntron = (start: number, end: number) =>
    touches(span, Math.max(donor, start), Math.min(acceptor, end));
  const isBesideSite = insertionAt === donor + 2 || insertionAt === acceptor - 2;
  if (touches(span, donor + 2, acceptor - 2) || isBesideSite) terms.push('intron_variant');
  if (span.start > donor + 8 && span.end < acceptor - 17) return;

  const sites: Term[] = [];
  if (inIntron(donor, donor + 2)) sites.push('splice_donor_variant');
  if (inIntron(acceptor - 2, acceptor)) sites.push('splice_acceptor_variant');
  if (inIntron(donor + 4, donor + 5)) sites.push('splice_donor_5th_base_variant');
  else if (inIntron(donor + 2, donor + 6)) sites.push('splice_donor_region_variant');
  const isInRegion =
    touches(span, donor - 3, donor) ||
    inIntron(donor + 2, donor + 8) ||
    inIntron(acceptor - 8, acceptor - 2) ||
    touches(span, acceptor, acceptor + 3) ||
    isBesideSite ||
    insertionAt === donor ||
    insertionAt === acceptor;
  if (sites.length === 0 && isInRegion) sites.push('splice_region_variant');
  if (inIntron(acceptor - 17, acceptor - 2) || insertionAt === acceptor - 17 || insertionAt === acceptor - 2)
    sites.push('splice_polypyrimidine_tract_variant');
  terms.push(...sites);
}

function exonTerms(placed: PlacedTranscript, span: Span, regions: Regions): void {
  const { cds } = placed;
  if (!cds) return void regions.terms.push('non_coding_transcript_exon_variant');
  const start = placed.offsetAt(span.start);
  const end = placed.offsetAt(span.end);
  if (start < cds.start || end <= cds.start) regions.terms.push('5_prime_UTR_variant');
  if (end > cds.end || start >= cds.end) regions.terms.push('3_prime_UTR_variant');
  if (touches({ start, end }, cds.start, cds.end)) regions.touchesCds = true;
}

/** Everything that follows from the place alone; what a change does to the protein is left to `codingChange`. */
export function findRegions(placed: PlacedTranscript, spans: Span[]): Regions {
  const regions: Regions = { terms: [], exons: [], introns: [], touchesCds: false };
  const { exons } = placed;
  for (const span of spans) {
    if (!touches(span, placed.start, placed.end)) {
      regions.terms.push(span.end <= placed.start ? 'upstream_gene_variant' : 'downstream_gene_variant');
      continue;
    }
    // An insertion between an exon and an intron lengthens the exon.
    const reach = span.start === span.end ? 1 : 0;
    const last = Math.min(placed.exonIndexAt(span.end), exons.length - 1);
    for (let index = Math.max(0, placed.exonIndexAt(span.start) - 1); index <= last; index++) {
      const exon = exons[index]!;
      const next = exons[index + 1];
      if (touches(span, exon.start - reach, exon.end + reach)) {
        regions.exons.push(index + 1);
        exonTerms(placed, span, regions);
      }
      if (!next || !touches(span, exon.end - 3, next.start + 3)) continue;
      intronTerms(span, exon.end, next.start, regions.terms);
      if (touches(span, exon.end, next.start)) regions.introns.push(index + 1);
    }
  }
  return regions;
}
