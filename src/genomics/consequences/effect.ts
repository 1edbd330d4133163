import type { Impact } from '../../core/variants/columns.js';
import type { AnnotationWarning, TranscriptEffect } from '../../core/variants/variant.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import type { Span } from '../genes/transcript.js';
import { isDuplication, type Edit } from '../hgvs/edit.js';
import { nameEdit } from '../hgvs/nucleotide.js';
import { codingChange, UNKNOWN_CHANGE, type CodingChange, type MrnaEdit } from './coding.js';
import type { Taken } from './extent.js';
import { changedSpans, findRegions, touches, type Regions } from './regions.js';
import { bySeverity, localOf, TERM_IMPACTS, type Term } from './terms.js';

/** What an allele does to one transcript: the columns, and what they were made from. */
export interface Effect {
  columns: TranscriptEffect & { func: string; impact: Impact };
  placed: PlacedTranscript;
  /** The most severe of its terms. */
  term: Term;
  isInside: boolean;
  /** Set where the protein change was worked out. */
  mrnaEdit: MrnaEdit | null;
  /** Of a large event that lies in the transcript. */
  taken?: Taken;
}

interface Findings {
  regions: Regions;
  cdna: string | null;
  protein?: string | null;
  mrnaEdit?: MrnaEdit | null;
  warning?: AnnotationWarning | null;
}

function numberRange(numbers: number[]): string | null {
  if (numbers.length === 0) return null;
  return numbers[0] === numbers.at(-1) ? String(numbers[0]) : `${numbers[0]}-${numbers.at(-1)}`;
}

export function toEffect(placed: PlacedTranscript, findings: Findings): Effect {
  const { regions, cdna, protein = null, mrnaEdit = null, warning = null } = findings;
  const { transcript } = placed;
  const isInside = regions.exons.length + regions.introns.length > 0;
  if (isInside && !placed.cds && regions.exons.length === 0)
    regions.terms.push('non_coding_transcript_variant');
  if (isInside && transcript.biotype === 'nonsense_mediated_decay')
    regions.terms.push('NMD_transcript_variant');
  const terms = bySeverity(regions.terms);
  const term = terms[0]!;
  const columns = {
    gene: transcript.gene.symbol,
    transcript: transcript.id,
    exon: numberRange(regions.exons),
    intron: numberRange(regions.introns),
    cdna,
    protein,
    func: terms.length === 1 ? term : terms.join('&'),
    impact: TERM_IMPACTS[term],
    local: localOf(terms),
    warnings: warning,
  };
  return { columns, placed, term, isInside, mrnaEdit };
}

/** The edit as the spliced transcript gets it; null if that depends on splicing. */
function toMrnaEdit(placed: PlacedTranscript, edit: Edit, regions: Regions): MrnaEdit | null {
  const start = placed.offsetAt(edit.start);
  const end = placed.offsetAt(edit.end);
  if (edit.deleted.length !== edit.inserted.length)
    return regions.introns.length > 0 ? null : { start, end, inserted: edit.inserted };
  if (end - start === edit.inserted.length) return { start, end, inserted: edit.inserted };
  const exonic = placed.exons.map((exon) =>
    edit.inserted.slice(Math.max(0, exon.start - edit.start), Math.max(0, exon.end - edit.start)),
  );
  return { start, end, inserted: exonic.join('') };
}

/** For a deletion that takes part of an intron too: only the loss of the start or the stop is certain. */
export function lostEnds(placed: PlacedTranscript, span: Span): Term[] {
  const { cds } = placed;
  if (!cds) return [];
  const lost = { start: placed.offsetAt(span.start), end: placed.offsetAt(span.end) };
  const terms: Term[] = [];
  if (touches(lost, cds.start, cds.start + 3)) terms.push('start_lost');
  if (touches(lost, cds.end - 3, cds.end)) terms.push('stop_lost');
  return terms;
}

/** Without a trustworthy frame, a change in length is still known to keep the frame or not. */
function unreadableChange({ deleted, inserted }: Edit): CodingChange {
  const growth = inserted.length - deleted.length;
  if (growth === 0) return UNKNOWN_CHANGE;
  return { terms: [growth % 3 === 0 ? 'protein_altering_variant' : 'frameshift_variant'], protein: 'p.?' };
}

function addCoding(placed: PlacedTranscript, edit: Edit, findings: Findings): void {
  const { regions } = findings;
  const mrnaEdit = toMrnaEdit(placed, edit, regions);
  if (!mrnaEdit) {
    regions.terms.push('coding_sequence_variant', ...lostEnds(placed, edit));
    findings.protein = 'p.?';
    return;
  }
  const { translation } = placed;
  const isReadable = translation.isOpen && placed.transcript.difference !== 'indel';
  const { terms, protein } = isReadable ? codingChange(translation, mrnaEdit) : unreadableChange(edit);
  regions.terms.push(...terms);
  findings.protein = protein;
  if (isReadable) findings.mrnaEdit = mrnaEdit;
  if (!isReadable) findings.warning = 'transcript_differs';
  else if (!translation.hasStart || !translation.hasStop) findings.warning ??= 'incomplete_cds';
}

/** A duplication is judged at the place where the copy goes in, which hides what it copied. */
function addDuplicated(placed: PlacedTranscript, edit: Edit, findings: Findings): void {
  const copied = { start: edit.start - edit.inserted.length, end: edit.start };
  const isCopied = ({ start, end }: Span) => start >= copied.start && end <= copied.end;
  const crossesEdge = placed.offsetAt(copied.end) - placed.offsetAt(copied.start) !== edit.inserted.length;
  if (findings.protein && crossesEdge && copied.start >= placed.start) findings.protein = 'p.?';
  if (isCopied(placed)) findings.regions.terms.push('transcript_amplification');
  else if (crossesEdge && placed.exons.some(isCopied)) findings.regions.terms.push('feature_elongation');
}

/** `edit` is on the transcript's strand and shifted 3′, so the consequence is the one that its name shows. */
export function effectOn(placed: PlacedTranscript, edit: Edit): Effect {
  const { cds, read, transcript } = placed;
  const regions = findRegions(placed, changedSpans(edit));
  const cdna = (cds ? 'c.' : 'n.') + nameEdit(edit, read, placed.label);
  const warning = transcript.difference && 'transcript_differs';
  const findings: Findings = { regions, cdna, protein: null, mrnaEdit: null, warning };

  if (edit.start <= placed.start && edit.end >= placed.end && edit.inserted.length < edit.deleted.length) {
    regions.terms = ['transcript_ablation'];
    findings.protein = cds && 'p.0?';
  } else {
    if (regions.touchesCds) addCoding(placed, edit, findings);
    if (isDuplication(edit, read)) addDuplicated(placed, edit, findings);
    if (
      cds &&
      (regions.terms.includes('splice_donor_variant') || regions.terms.includes('splice_acceptor_variant'))
    )
      findings.protein = 'p.?';
  }
  // Past an indel between the transcript and the genome, counting along the genome gives the wrong number.
  if (transcript.difference === 'indel' || (transcript.difference === 'utr_indel' && /[._][-*]/.test(cdna)))
    findings.cdna = null;
  return toEffect(placed, findings);
}
