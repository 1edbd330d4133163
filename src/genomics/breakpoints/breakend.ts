import type { Genome } from '../genome.js';
import { reverseComplement } from '../sequence.js';
import { isSimpleRepeat } from './words.js';

/** Where a molecule leaves the reference. `position` is 0-based and lies between two bases. */
export interface Breakend {
  chrom: string;
  position: number;
  /** The side of the position whose bases the molecule has. */
  keeps: 'left' | 'right';
}

/** Two breakends that a molecule joins, with so many bases of neither between them. */
export interface Junction {
  first: Breakend;
  second: Breakend;
  inserted: number;
}

/** Shorter changes are the small caller's alone. */
export const MIN_EVENT_BASES = 50;
/** A difference this close before a breakend may be the junction's own, with bases after it that match by chance. */
export const ECHO_SLACK = 8;
/** A junction inside a longer repeat than this is not moved to its start. */
const MAX_HOMOLOGY = 500;
const REPEAT_WINDOWS = [20, 40];

export const breakendKey = ({ chrom, position, keeps }: Breakend): string => `${chrom}:${position}:${keeps}`;

/** 1 if a molecule runs up the contig towards its break, and -1 if down. */
export const directionOf = ({ keeps }: Pick<Breakend, 'keeps'>): number => (keeps === 'left' ? 1 : -1);

/** The breakend of a molecule that keeps `bases` more. */
export const extended = (end: Breakend, bases: number): Breakend => ({
  ...end,
  position: end.position + directionOf(end) * bases,
});

export const opposite = (end: Breakend): Breakend => ({
  ...end,
  keeps: end.keeps === 'left' ? 'right' : 'left',
});

export const isNear = (a: Breakend, b: Breakend, bases: number): boolean =>
  a.chrom === b.chrom && a.keeps === b.keeps && Math.abs(a.position - b.position) <= bases;

/** The kept bases, as they are read on coming in over the junction. */
export function keptBases(genome: Genome, { chrom, position, keeps }: Breakend, length: number): string {
  return keeps === 'right'
    ? genome.bases(chrom, position, position + length)
    : reverseComplement(genome.bases(chrom, position - length, position));
}

/** How the reference goes on where the molecule leaves it. */
export const lostBases = (genome: Genome, end: Breakend, length: number): string =>
  keptBases(genome, opposite(end), length);

/** Reads are misread after a simple repeat, and those of its longer alleles and other copies are clipped in it. */
export const isInRepeat = (genome: Genome, end: Breakend): boolean =>
  REPEAT_WINDOWS.some((length) => isSimpleRepeat(keptBases(genome, end, length)));

/** How many bases the junction can move past `end` and spell the same molecule. */
function homologyPast(genome: Genome, end: Breakend, other: Breakend): number {
  const lost = lostBases(genome, end, MAX_HOMOLOGY);
  const joined = keptBases(genome, other, MAX_HOMOLOGY);
  let length = 0;
  while (length < lost.length && lost[length] === joined[length]) length++;
  return length;
}

/** With its ends in the genome's order, and the first as far left as it can be, so that it has one spelling. */
export function leftAligned(genome: Genome, junction: Junction): Junction {
  const rank = ({ chrom }: Breakend) => genome.contigs.indexOf(genome.contig(chrom)!);
  const [first, second] = [junction.first, junction.second].sort(
    (a, b) => rank(a) - rank(b) || a.position - b.position,
  ) as [Breakend, Breakend];
  if (junction.inserted > 0) return { first, second, inserted: junction.inserted };
  const gained =
    first.keeps === 'left' ? -homologyPast(genome, second, first) : homologyPast(genome, first, second);
  return { first: extended(first, gained), second: extended(second, -gained), inserted: 0 };
}
