import type { BedRegion } from '../formats/bed.js';
import type { IntervalIndex } from '../intervals.js';
import { lengthChange, type Edit } from './edits.js';
import { displacedForward, displacedReverse, PRIMER_TOLERANCE } from './primer-ends.js';
import type { Read } from './reads.js';
import type { ReferenceSlice, Span } from './sequence.js';

/** The part between the primers that lie at the read's ends, going by its alignment. */
function insertByPosition(read: Read, chrom: string, primers: IntervalIndex<BedRegion>): Span {
  const first = read.start - read.leftClip;
  const last = read.end + read.rightClip;
  const forward = primers
    .overlapping(chrom, first, Math.max(first + PRIMER_TOLERANCE, read.start) + 1)
    .filter(
      ({ strand, start, end }) => strand === '+' && (end === read.start || start <= first + PRIMER_TOLERANCE),
    );
  const reverse = primers
    .overlapping(chrom, Math.min(last - PRIMER_TOLERANCE, read.end) - 1, last)
    .filter(
      ({ strand, start, end }) => strand === '-' && (start === read.end || end >= last - PRIMER_TOLERANCE),
    );
  return {
    start: Math.max(...forward.map(({ end }) => end)),
    end: Math.min(...reverse.map(({ start }) => start)),
  };
}

/**
 * Notes which part of each read lies between its primers. Their bases stay in the read, where they anchor a
 * deletion that begins just after them; they only stop being evidence. Returns the changes that the alignments
 * hide beside the primers, once for each read that has one.
 */
export function markInserts(
  reads: readonly Read[],
  chrom: string,
  primers: IntervalIndex<BedRegion>,
  reference: ReferenceSlice,
): Edit[] {
  const hidden: Edit[] = [];
  for (const read of reads) {
    const insert = insertByPosition(read, chrom, primers);
    const forward = displacedForward(read, primers, chrom, reference);
    const reverse = displacedReverse(read, primers, chrom, reference);
    read.insert = { start: forward?.primer.end ?? insert.start, end: reverse?.primer.start ?? insert.end };
    for (const found of [forward, reverse])
      if (found && (found.edit.bases || lengthChange(found.edit) !== 0)) hidden.push(found.edit);
  }
  return hidden;
}

/** Whether some spelling of a left-aligned edit lies between the primers. In a repeat that need not be the first. */
export function liesBetweenPrimers(edit: Edit, insert: Span, reference: ReferenceSlice): boolean {
  const steps = Math.max(0, insert.start - edit.start);
  if (edit.end + steps > insert.end) return false;
  if (edit.bases && edit.end > edit.start) return steps === 0;
  const moved = edit.bases || reference.text(edit.start, edit.end);
  for (let step = 0; step < steps; step++)
    if (reference.at(edit.end + step) !== moved[step % moved.length]) return false;
  return true;
}
