// An aligner gives up on a read's last 20 bases sooner than open a gap before them, and clipping the primers cuts
// through the gaps that it does open. A primer's place is known, though, so it can hold that end of the read.
import type { BedRegion } from '../formats/bed.js';
import type { IntervalIndex } from '../intervals.js';
import { trimmedEdit, type Edit } from './edits.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type Read } from './reads.js';
import type { ReferenceSlice } from './sequence.js';

/** A primer is recognised by its last bases: enough to be unique nearby, and few enough to be read without error. */
const PRIMER_TIP = 12;
/** The aligner's placing is trusted from this far into what it aligned. */
const SETTLED_BASES = 10;
const LONGEST_DELETION = 300;
/** As in `samtools ampliconclip`: a read may begin this far outside its primer. */
export const PRIMER_TOLERANCE = 5;

/** A primer that lies at a read's end, and not where the read's alignment would put it. */
export interface DisplacedPrimer {
  primer: BedRegion;
  /** What the read has between the primer and its aligned part. */
  edit: Edit;
}

/** Where the aligned base nearest to `wanted`, an offset into the read, lies. */
function alignedNear(read: Read, wanted: number): { offset: number; position: number } {
  let nearest = { offset: Infinity, position: 0 };
  let position = read.start;
  let offset = 0;
  for (let index = 0; index < read.operationCount; index++) {
    const operation = read.operation(index);
    const length = read.operationLength(index);
    if (operation === MATCH) {
      const inside = Math.max(0, Math.min(length - 1, wanted - offset));
      if (Math.abs(offset + inside - wanted) < Math.abs(nearest.offset - wanted))
        nearest = { offset: offset + inside, position: position + inside };
    }
    if (operation === MATCH || operation === DELETION) position += length;
    if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
  }
  return nearest;
}

export function displacedForward(
  read: Read,
  primers: IntervalIndex<BedRegion>,
  chrom: string,
  reference: ReferenceSlice,
): DisplacedPrimer | null {
  // Measured from the first aligned base, since the clip may be followed by a gap.
  const aligned = alignedNear(read, 0);
  const first = aligned.position - aligned.offset;
  if (reference.text(first, aligned.position) === read.text(0, aligned.offset)) return null;
  for (const primer of primers.overlapping(chrom, first - LONGEST_DELETION, read.start + 1).toReversed()) {
    if (primer.strand !== '+' || primer.end - PRIMER_TIP < reference.start) continue;
    const reach = Math.min(read.length, primer.end - primer.start + PRIMER_TOLERANCE);
    const tipAt = read.text(0, reach).lastIndexOf(reference.text(primer.end - PRIMER_TIP, primer.end));
    if (tipAt < 0) continue;
    const from = tipAt + PRIMER_TIP;
    const held = alignedNear(read, Math.max(from, read.leftClip) + SETTLED_BASES);
    if (held.offset < from || held.position < primer.end || held.position > reference.end) continue;
    const between = { start: primer.end, end: held.position };
    return { primer, edit: trimmedEdit(reference, between, read.text(from, held.offset)) };
  }
  return null;
}

export function displacedReverse(
  read: Read,
  primers: IntervalIndex<BedRegion>,
  chrom: string,
  reference: ReferenceSlice,
): DisplacedPrimer | null {
  const aligned = alignedNear(read, read.length);
  const clipAt = aligned.offset + 1;
  const last = aligned.position - aligned.offset + read.length;
  if (reference.text(aligned.position + 1, last) === read.text(clipAt, read.length)) return null;
  for (const primer of primers.overlapping(chrom, aligned.position, last + LONGEST_DELETION)) {
    if (primer.strand !== '-' || primer.start + PRIMER_TIP > reference.end) continue;
    const from = Math.max(0, read.length - (primer.end - primer.start) - PRIMER_TOLERANCE);
    const tipAt = read
      .text(from, read.length)
      .indexOf(reference.text(primer.start, primer.start + PRIMER_TIP));
    if (tipAt < 0) continue;
    const to = from + tipAt;
    const held = alignedNear(read, Math.min(to, clipAt) - SETTLED_BASES);
    if (held.offset > to || held.position > primer.start || held.position < reference.start) continue;
    const between = { start: held.position, end: primer.start };
    return { primer, edit: trimmedEdit(reference, between, read.text(held.offset, to)) };
  }
  return null;
}
