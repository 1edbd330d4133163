// Which of a source's large events are the sample's. No two callers give one event the same ends.
import { LEAST_RECIPROCAL_OVERLAP } from '../../../core/findings/event-type.js';
import type { Annotation } from '../../../core/variants/variant.js';
import type { Extent } from '../../consequences/extent.js';
import type { Span } from '../../genes/transcript.js';
import { starsOf } from '../clinvar.js';
import { warn, withTerms } from '../reader.js';
import type { ClinvarFacts, KnownEvent, PopulationFacts } from './known-events.js';

/** A mobile element's place is uncertain by its duplicated target site, and by the caller. */
export const INSERTION_MARGIN_BASES = 50;
/** For events that their coding bases do not tell apart: those with none, and those of several genes. */
const NEARLY_SAME_OVERLAP = 0.9;

export interface Sought {
  extent: Extent;
  /** The coding stretches that it takes, with an exon whole where its uncertain ends allow. */
  coding: Span[];
  geneCount: number;
  /** The number of coding bases in any stretch of its contig, counted as `coding` is. */
  countCoding(span: Span): number;
}

export const sharedBases = (a: Span, b: Span): number =>
  Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));

/** The lesser share that either has of the other, with the event's uncertain ends put where they fit best. */
function reciprocalOverlap({ inner, outer }: Extent, known: Span): number {
  const fitted = {
    start: Math.min(
      inner.start,
      Math.max(Number.isFinite(outer.start) ? outer.start : inner.start, known.start),
    ),
    end: Math.max(inner.end, Math.min(Number.isFinite(outer.end) ? outer.end : inner.end, known.end)),
  };
  // The room between the ends must not make a neighbour of the event pass for it.
  const ofInner = sharedBases(inner, known) / (inner.end - inner.start);
  return Math.min(
    ofInner,
    sharedBases(fitted, known) / Math.max(fitted.end - fitted.start, known.end - known.start),
  );
}

function isOverlapping({ extent }: Sought, known: KnownEvent<unknown>): boolean {
  if (known.type !== extent.type) return false;
  return extent.isPoint
    ? Math.abs(known.start - extent.inner.end) <= INSERTION_MARGIN_BASES
    : reciprocalOverlap(extent, known) >= LEAST_RECIPROCAL_OVERLAP;
}

/** The commonest event that overlaps it. One that spares a coding exon which this takes says nothing of this one. */
export function fillFrequency(
  row: Annotation,
  set: 'gnomad_g' | 'gnomad_e',
  sought: Sought,
  near: KnownEvent<PopulationFacts>[],
): void {
  for (const known of near) {
    const takesAll = sought.extent.isPoint || sought.coding.every((exon) => sharedBases(exon, known) > 0);
    const { af, max, an, hom } = known.facts;
    if (!isOverlapping(sought, known) || !takesAll || af <= (row[`${set}_af`] ?? 0)) continue;
    row[`${set}_af`] = af;
    row[`${set}_max`] = max;
    row[`${set}_an`] = an;
    row[`${set}_hom`] = hom;
  }
}

/** An exon more or less can turn the frame, so overlap alone does not lend a class. */
function isSameEvent(sought: Sought, known: KnownEvent<unknown>): boolean {
  const { extent, coding, geneCount, countCoding } = sought;
  if (known.type !== extent.type) return false;
  if ((coding.length === 0 || geneCount > 1) && reciprocalOverlap(extent, known) >= NEARLY_SAME_OVERLAP) {
    if (coding.length > 0 || countCoding(known) === 0) return true;
  }
  const takesAll =
    coding.length > 0 && coding.every((exon) => sharedBases(exon, known) === exon.end - exon.start);
  return takesAll && countCoding(known) === coding.reduce((sum, { start, end }) => sum + end - start, 0);
}

/** Records of the same event give their classes. Others that overlap it are only counted. */
export function fillClinvar(row: Annotation, given: Sought, near: KnownEvent<ClinvarFacts>[]): void {
  // On a panel the uncertain ends span megabases, whose other genes may be what makes a record pathogenic.
  const sought = { ...given, extent: { ...given.extent, outer: given.extent.inner } };
  const others = new Map<string, number>();
  for (const known of near) {
    const { id, significance, status, conditions } = known.facts;
    if (!isSameEvent(sought, known)) {
      if (isOverlapping(sought, known)) others.set(significance, (others.get(significance) ?? 0) + 1);
      continue;
    }
    const stars = starsOf(status) ?? 0;
    if (row.clinvar_stars === null || stars > row.clinvar_stars) {
      row.clinvar_id = id;
      row.clinvar_stars = stars;
      row.clinvar_CLNREVSTAT = status;
    }
    row.clinvar_CLNSIG = withTerms(row.clinvar_CLNSIG, [significance]);
    row.clinvar_CLNDN = withTerms(row.clinvar_CLNDN, conditions);
    warn(row, 'known_by_overlap');
  }
  const counted = [...others].map(([significance, count]) => `${significance}(${count})`);
  row.clinvar_overlapping = withTerms(row.clinvar_overlapping, counted);
}
