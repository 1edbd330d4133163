import { gradeOf, GRADES } from '../umi/evidence.js';
import { WELL_MAPPED } from './placement.js';
import { POOR_QUALITY } from './pileup.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type Read } from './reads.js';
import { BASE_RANKS, type ReferenceSlice } from './sequence.js';

/** A number for each of `GRADES`. */
export type ByGrade = number[];

/** Consensus reads over a slice of the reference: each molecule once, by how well its base is confirmed. */
export class GradedPileup {
  /** By `4 × (position − slice start) + the base's rank`. */
  readonly mismatches = new Map<number, ByGrade>();
  private readonly depths: Int32Array;

  constructor(
    readonly reference: ReferenceSlice,
    reads: readonly Read[],
  ) {
    this.depths = new Int32Array(GRADES.length * reference.codes.length);
    const countedTo = new Map<number, number>();
    for (const read of reads) {
      if (read.mappingQuality < WELL_MAPPED) continue;
      const { fragment } = read;
      const from = Math.max(reference.start, countedTo.get(fragment) ?? 0);
      countedTo.set(fragment, Math.max(from, read.end));
      this.count(read, from);
    }
  }

  depthsAt(position: number): ByGrade {
    const first = GRADES.length * (position - this.reference.start);
    return GRADES.map((_, grade) => this.depths[first + grade] ?? 0);
  }

  private count(read: Read, from: number): void {
    const { depths, mismatches } = this;
    const { codes, start: origin, end: limit } = this.reference;
    let position = read.start;
    let offset = 0;
    for (let index = 0; index < read.operationCount; index++) {
      const operation = read.operation(index);
      const length = read.operationLength(index);
      const isOnReference = operation === MATCH || operation === DELETION;
      const to = isOnReference ? Math.min(limit, position + length) : position;
      for (let at = Math.max(from, position); at < to; at++) {
        // A deleted base is covered, as surely as the base before the gap is read.
        const inRead = operation === MATCH ? offset + at - position : Math.max(0, offset - 1);
        const quality = read.quality(inRead);
        if (quality <= POOR_QUALITY) continue;
        const grade = gradeOf(quality);
        depths[GRADES.length * (at - origin) + grade]!++;
        const base = read.base(inRead);
        if (operation === DELETION || (base & codes[at - origin]!) !== 0 || BASE_RANKS[base]! < 0) continue;
        const key = 4 * (at - origin) + BASE_RANKS[base]!;
        if (!mismatches.has(key))
          mismatches.set(
            key,
            GRADES.map(() => 0),
          );
        mismatches.get(key)![grade]!++;
      }
      if (isOnReference) position += length;
      if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
    }
  }
}
