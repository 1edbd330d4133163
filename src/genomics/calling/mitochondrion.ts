// What sets chrM's reference apart: it is a circle cut open, and it has an N that is no base.
import { canonicalContig } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import { editOf, type Edit } from './edits.js';
import { ReferenceSlice, type Span } from './sequence.js';

/** A contig much shorter than the 16,569 bases of the rCRS is a piece, whose ends do not meet. */
const SHORTEST_CIRCLE = 16_000;
/** The rCRS has an N at 3107 only so that the numbering of the first, mistaken sequence holds. */
const PLACEHOLDER = /(?<=[ACGT])N(?=[ACGT])/g;

/** The reference over a span, as far as the contig goes. A whole chrM goes on through its origin, both ways. */
export function sliceOf(genome: Genome, chrom: string, { start, end }: Span): ReferenceSlice {
  const inside = genome.bases(chrom, start, end);
  if (canonicalContig(chrom) !== 'MT') return new ReferenceSlice(Math.max(0, start), inside);
  const { length } = genome.contig(chrom)!;
  const circle = length >= SHORTEST_CIRCLE ? length : null;
  const before = circle ? genome.bases(chrom, circle + start, circle) : '';
  const after = circle ? genome.bases(chrom, 0, end - circle) : '';
  const from = Math.max(0, start) - before.length;
  const bases = before + inside + after;
  const placeholders = Array.from(bases.matchAll(PLACEHOLDER), ({ index }) => from + index);
  return new ReferenceSlice(from, bases, { circle, placeholders });
}

/** The deletions that turn a span of the reference into the molecule that it stands for. */
export function placeholdersIn({ placeholders }: ReferenceSlice, { start, end }: Span): Edit[] {
  return placeholders.filter((at) => at >= start && at < end).map((at) => editOf(at, at + 1, ''));
}

/** An aligner lays a changed neighbour on the N, where it matches, and so never shows these. */
export function snvsBesidePlaceholders(reference: ReferenceSlice): Edit[] {
  return reference.placeholders
    .flatMap((at) => [at - 1, at + 1])
    .flatMap((at) =>
      [...'ACGT'].filter((base) => base !== reference.at(at)).map((base) => editOf(at, at + 1, base)),
    );
}

/**
 * The part of an edit that lies on the contig, or null. A change near the origin is seen from both ends, and each
 * reports its own side of it.
 */
export function cutAtOrigin(edit: Edit, { circle }: ReferenceSlice): Edit | null {
  if (circle === null) return edit;
  if (edit.end <= 0 || (edit.start >= circle && edit.end > circle) || edit.start > circle) return null;
  if (edit.start < 0) return editOf(0, edit.end, edit.bases.slice(-edit.start));
  return edit.end > circle ? editOf(edit.start, circle, edit.bases.slice(0, circle - edit.start)) : edit;
}
