// How far a large event reaches, and what that takes of a transcript.
import { eventTypeOf, type EventType } from '../../core/findings/event-type.js';
import type { GenePart } from '../../core/findings/gene-parts.js';
import type { Allele, CalledAllele } from '../../core/variants/variant.js';
import type { PlacedTranscript } from '../genes/placed-transcript.js';
import type { Span } from '../genes/transcript.js';
import { touches } from './regions.js';

export interface Extent {
  type: EventType;
  /** What it surely takes; the anchor itself for an insertion or a breakend. */
  inner: Span;
  /** The most that it may take. An end is infinite where nothing bounds it. */
  outer: Span;
  isPoint: boolean;
}

/** These read depth alone, so their ends are those of targets or bins even where the file does not say so. */
const DEPTH_CALLER = /cnv|depth/i;

/** What annotating a large event or a repeat needs of its call. */
export function eventValues(call: Omit<CalledAllele, keyof Allele>): Omit<CalledAllele, keyof Allele> {
  const { outer_start, outer_end, copy_number, mosaic_level, callers } = call;
  const { repeat_locus, repeat_alleles, repeat_range, filter, biomarker } = call;
  return {
    outer_start,
    outer_end,
    copy_number,
    mosaic_level,
    callers,
    repeat_locus,
    repeat_alleles,
    repeat_range,
    filter,
    biomarker,
  };
}

export function extentOf({ pos, end, alt, outer_start, outer_end, callers }: CalledAllele): Extent {
  const type = eventTypeOf(alt);
  if (end == null || end <= pos || type === 'insertion') {
    const anchor = { start: pos - 1, end: pos };
    return { type, inner: anchor, outer: anchor, isPoint: true };
  }
  const isByDepth = callers?.split('&').every((caller) => DEPTH_CALLER.test(caller)) ?? false;
  const outer = {
    start: outer_start != null ? Math.min(pos, outer_start - 1) : isByDepth ? -Infinity : pos,
    end: outer_end != null ? Math.max(end, outer_end) : isByDepth ? Infinity : end,
  };
  return { type, inner: { start: pos, end }, outer, isPoint: false };
}

export const isExact = ({ inner, outer }: Extent): boolean =>
  inner.start === outer.start && inner.end === outer.end;

/** In the positions of a `PlacedTranscript`. */
export function onStrand(extent: Extent, strand: 1 | -1): Extent {
  const turned = ({ start, end }: Span) => ({ start: -end, end: 0 - start });
  return strand === 1 ? extent : { ...extent, inner: turned(extent.inner), outer: turned(extent.outer) };
}

export const holds = (span: Span, other: Span): boolean => span.start <= other.start && span.end >= other.end;

/** What an event takes of a transcript. */
export interface Taken {
  part: GenePart;
  /** As offsets, with an exon whole wherever `part` says so. */
  bases: Span;
}

const rangeOf = (numbers: number[]): string | undefined =>
  numbers.length > 1 ? `${numbers[0]}-${numbers.at(-1)}` : numbers[0]?.toString();

/** Undefined if it lies outside the transcript. An exon counts as whole where the uncertain ends leave room for that. */
export function takenOf(placed: PlacedTranscript, given: Extent): Taken | undefined {
  const { exons, cds, transcript } = placed;
  const { type, inner, outer, isPoint } = onStrand(given, transcript.strand);
  if (!touches(inner, placed.start, placed.end)) return undefined;
  const gene = transcript.gene.symbol;
  const numbersIn = (span: Span) =>
    exons.flatMap((exon, at) => (touches(span, exon.start, exon.end) ? at + 1 : []));
  const numbers = numbersIn(inner);
  // An end that nothing bounds leaves room for every exon, which tells the reader nothing.
  const possible = numbersIn({
    start: Number.isFinite(outer.start) ? outer.start : inner.start,
    end: Number.isFinite(outer.end) ? outer.end : inner.end,
  });
  const at_most = possible.length > numbers.length ? rangeOf(possible) : undefined;
  const bases = { start: placed.offsetAt(inner.start), end: placed.offsetAt(inner.end) };
  if (numbers.length === 0)
    return { part: { gene, introns: String(placed.exonIndexAt(inner.start)), at_most }, bases };

  const first = exons[numbers[0]! - 1]!;
  const last = exons[numbers.at(-1)! - 1]!;
  const beginsInside = outer.start > first.start;
  const endsInside = outer.end < last.end;
  if (!beginsInside) bases.start = first.offset;
  if (!endsInside) bases.end = last.offset + last.end - last.start;
  if (bases.start === 0 && bases.end === placed.length) return { part: { gene, isWhole: true }, bases };

  const cut = new Set([beginsInside && numbers[0], endsInside && numbers.at(-1)].filter(Boolean));
  // Two ends in exons fuse them. One end in an exon and one in an intron leave the outcome to splicing.
  const isJoined = cut.size === 0 ? !at_most : beginsInside && endsInside && isExact(given);
  const isInsideCds = cds !== null && bases.start >= cds.start + 3 && bases.end <= cds.end - 3;
  const hasFrame = (type === 'deletion' || type === 'duplication') && isJoined && isInsideCds;
  const frame = (bases.end - bases.start) % 3 === 0 ? 'in' : 'out';
  const part: GenePart = {
    gene,
    exons: rangeOf(numbers),
    partly: isPoint ? undefined : [...cut].join(',') || undefined,
    at_most,
    frame: hasFrame ? frame : undefined,
  };
  return { part, bases };
}
