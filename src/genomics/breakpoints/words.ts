// Likeness of sequences by the short words that they share, which a gap or a few errors do not spoil.
import { groupBy } from '../../core/group-by.js';

const WORD_LENGTH = 11;
/** A repeat of a short unit is made of a few triplets. */
const REPEAT = { triplets: 4, share: 0.65 };

export function wordsOf(bases: string, length = WORD_LENGTH): string[] {
  const words: string[] = [];
  for (let at = 0; at + length <= bases.length; at++) words.push(bases.slice(at, at + length));
  return words;
}

/** How many of the bases lie in a word that is known. */
export function basesInWords(bases: string, known: ReadonlySet<string>): number {
  let count = 0;
  let coveredTo = 0;
  wordsOf(bases).forEach((word, at) => {
    if (!known.has(word)) return;
    count += at + WORD_LENGTH - Math.max(at, coveredTo);
    coveredTo = at + WORD_LENGTH;
  });
  return count;
}

/** The share of the bases that `other` has too. */
export const likeness = (bases: string, other: string): number =>
  basesInWords(bases, new Set(wordsOf(other))) / bases.length;

/** The share of the bases, apart from any N, that `other` has at the same place. */
export function identity(bases: string, other: string): number {
  const known = [...bases].flatMap((base, at) => (base === 'N' ? [] : [base === other[at]]));
  return known.filter(Boolean).length / known.length;
}

/** Whether it is mostly one short unit, over and over, however imperfectly. */
export function isSimpleRepeat(bases: string): boolean {
  const triplets = wordsOf(bases, 3).filter((triplet) => !triplet.includes('N'));
  const counts = [...groupBy(triplets, (triplet) => triplet).values()].map(({ length }) => length);
  const commonest = counts.sort((a, b) => b - a).slice(0, REPEAT.triplets);
  return commonest.reduce((sum, count) => sum + count, 0) >= REPEAT.share * triplets.length;
}
