import type { BedRegion } from '../formats/bed.js';
import { IntervalIndex } from '../intervals.js';
import type { Read } from './reads.js';

/** As in `samtools ampliconclip`: a read may begin this far outside its primer. */
const TOLERANCE = 5;

/**
 * Notes which part of each read lies between its primers. Their bases stay in the read, where they anchor a
 * deletion that begins just after them; they only stop being evidence.
 */
export function markInserts(reads: readonly Read[], chrom: string, primers: readonly BedRegion[]): void {
  const index = new IntervalIndex(primers);
  for (const read of reads) {
    const [first, last] = [read.start - read.leftClip, read.end + read.rightClip];
    const forward = index
      .overlapping(chrom, first, Math.max(first + TOLERANCE, read.start) + 1)
      .filter(
        ({ strand, start, end }) => strand === '+' && (end === read.start || start <= first + TOLERANCE),
      );
    const reverse = index
      .overlapping(chrom, Math.min(last - TOLERANCE, read.end) - 1, last)
      .filter(({ strand, start, end }) => strand === '-' && (start === read.end || end >= last - TOLERANCE));
    read.insert = {
      start: Math.max(0, ...forward.map(({ end }) => end)),
      end: Math.min(Infinity, ...reverse.map(({ start }) => start)),
    };
  }
}
