import { BASE_LETTERS } from '../formats/bam.js';
import { editOf, shiftLeft, type Edit } from './edits.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type Read } from './reads.js';
import { BASE_RANKS, type ReferenceSlice } from './sequence.js';

/** A mismatch of this quality or lower suggests nothing. */
export const POOR_QUALITY = 15;
export const CONFIDENT_QUALITY = 25;
/** A clipped end that differs from the reference by this many good bases may hide an indel. */
const MIN_CLIP_MISMATCHES = 3;
const CLIP_BASE_QUALITY = 20;

/** Calls `visit` for each gap and each mismatch of fair quality in a read's alignment, from left to right. */
export function visitDifferences(
  read: Read,
  reference: ReferenceSlice,
  onMismatch: (position: number, base: number, quality: number) => void,
  onGap: (edit: Edit) => void,
): void {
  const { codes, start: origin } = reference;
  const { bytes, basesAt, qualitiesAt } = read;
  let position = read.start;
  let offset = 0;
  for (let index = 0; index < read.operationCount; index++) {
    const operation = read.operation(index);
    const length = read.operationLength(index);
    const isInside = position > origin && position + length < reference.end && position > read.start;
    if (operation === MATCH) {
      const shift = position - origin - offset;
      const to = Math.min(offset + length, codes.length - shift);
      for (let at = Math.max(offset, -shift); at < to; at++) {
        const base = (bytes[basesAt + (at >> 1)]! >> (at & 1 ? 0 : 4)) & 15;
        if ((base & codes[at + shift]!) !== 0 || BASE_RANKS[base]! < 0) continue;
        const quality = bytes[qualitiesAt + at]!;
        if (quality > POOR_QUALITY) onMismatch(origin + at + shift, base, quality);
      }
    } else if (operation === INSERTION && isInside && position < read.end) {
      const bases = read.text(offset, offset + length);
      if (/^[ACGT]+$/.test(bases)) onGap(editOf(position, position, bases));
    } else if (operation === DELETION && isInside) onGap(editOf(position, position + length, ''));
    if (operation === MATCH || operation === DELETION) position += length;
    if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
  }
}

export const snvOf = (position: number, base: number): Edit =>
  editOf(position, position + 1, BASE_LETTERS[base]!);

/** What the aligner's own alignments show over a slice of the reference. */
export class Pileup {
  /** By `4 × (position − slice start) + the base's rank`. */
  readonly mismatches = new Map<number, { reads: number; confidentReads: number; qualitySum: number }>();
  /** Left-aligned. */
  readonly gaps = new Map<string, { edit: Edit; reads: number }>();
  /** Where reads stop agreeing with the reference, and how many do. */
  readonly breaks = new Map<number, number>();
  private readonly depths: Int32Array;

  constructor(
    readonly reference: ReferenceSlice,
    readonly reads: readonly Read[],
  ) {
    const size = reference.codes.length;
    const depths = (this.depths = new Int32Array(size + 1));
    let differences = 0;
    const onMismatch = (position: number, base: number, quality: number) => {
      const key = 4 * (position - reference.start) + BASE_RANKS[base]!;
      let tally = this.mismatches.get(key);
      if (!tally) this.mismatches.set(key, (tally = { reads: 0, confidentReads: 0, qualitySum: 0 }));
      tally.reads++;
      tally.qualitySum += quality;
      if (quality < CONFIDENT_QUALITY) return;
      tally.confidentReads++;
      differences++;
    };
    const onGap = (written: Edit) => {
      const edit = shiftLeft(written, reference);
      this.gaps.set(edit.key, { edit, reads: (this.gaps.get(edit.key)?.reads ?? 0) + 1 });
      differences++;
    };
    const cover = (start: number, end: number) => {
      depths[Math.min(size, Math.max(0, start - reference.start))]!++;
      depths[Math.min(size, Math.max(0, end - reference.start))]!--;
    };
    // An aligner stops at the origin of a circle, or at a mismatch just before it, where the read goes on.
    const layThroughOrigin = (read: Read, offset: number, start: number, length: number) => {
      const differing: number[] = [];
      for (let at = 0; at < length; at++) {
        const isSame = (read.base(offset + at) & (reference.codes[start + at - reference.start] ?? 15)) !== 0;
        if (!isSame && read.quality(offset + at) > POOR_QUALITY) differing.push(at);
      }
      if (differing.length > MIN_CLIP_MISMATCHES) return;
      cover(start, start + length);
      for (const at of differing) onMismatch(start + at, read.base(offset + at), read.quality(offset + at));
    };
    for (const read of reads) {
      cover(read.start, read.end);
      differences = 0;
      visitDifferences(read, reference, onMismatch, onGap);
      if (reference.circle !== null && !read.insert) {
        const { start, end, length, leftClip, rightClip } = read;
        if (start - leftClip < 0) layThroughOrigin(read, 0, start - leftClip, leftClip);
        if (end + rightClip > reference.circle) layThroughOrigin(read, length - rightClip, end, rightClip);
      }
      read.differences = differences;
      if (read.leftClip > 0) this.noteClip(read, read.leftClip - 1, read.start - 1, -1, read.leftClip);
      if (read.rightClip > 0) this.noteClip(read, read.length - read.rightClip, read.end, 1, read.rightClip);
    }
    for (let at = 1; at <= size; at++) depths[at]! += depths[at - 1]!;
  }

  depth(position: number): number {
    return this.depths[position - this.reference.start] ?? 0;
  }

  /** A clipped primer matches the reference and a poor tail has no good bases, so neither counts. */
  private noteClip(read: Read, offset: number, position: number, step: 1 | -1, length: number): void {
    const { codes, start } = this.reference;
    let mismatches = 0;
    for (let at = 0; at < length && mismatches < MIN_CLIP_MISMATCHES; at++) {
      const differs = (read.base(offset + step * at) & (codes[position + step * at - start] ?? 15)) === 0;
      if (differs && read.quality(offset + step * at) >= CLIP_BASE_QUALITY) mismatches++;
    }
    if (mismatches === MIN_CLIP_MISMATCHES) this.breaks.set(position, (this.breaks.get(position) ?? 0) + 1);
  }
}
