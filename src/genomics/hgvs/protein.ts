import { STOP, threeLetters } from './genetic-code.js';

/** A protein before and after a change, in one-letter code. Each ends at its first stop, if it reaches one. */
export interface ProteinPair {
  before: string;
  after: string;
  /** The index of the first residue that differs. Counting from the start is what applies the 3′ rule. */
  first: number;
  /** The number of `before[0]`. */
  firstResidue: number;
}

function residue({ before, firstResidue }: ProteinPair, index: number): string {
  return threeLetters(before[index] ?? 'X') + (index + firstResidue);
}

function range(pair: ProteinPair, start: number, end: number): string {
  return end - start <= 1 ? residue(pair, start) : `${residue(pair, start)}_${residue(pair, end - 1)}`;
}

export function nameSilent(pair: ProteinPair, start: number, end: number): string {
  return `p.${range(pair, start, end)}=`;
}

/** A change after which the protein does not find its way back: an early stop, a frameshift or an extension. */
export function nameNewEnding(pair: ProteinPair): string {
  const { before, after, first } = pair;
  if (first >= after.length || first >= before.length) return 'p.?';
  const change = `p.${residue(pair, first)}${threeLetters(after[first]!)}`;
  if (after[first] === STOP) return change;
  const stopAt = (number: number) => (after.endsWith(STOP) ? number : '?');
  // A frameshift counts its first changed residue as 1; an extension counts from the residue after the old stop.
  const tail = after.length - first;
  return before[first] === STOP ? `${change}extTer${stopAt(tail - 1)}` : `${change}fsTer${stopAt(tail)}`;
}

/** The residues `first` up to `end` give way to `inserted`. */
export function nameReplacement(pair: ProteinPair, end: number, inserted: string): string {
  const { before, first } = pair;
  if (inserted.startsWith(STOP) || (inserted === '' && before[end] === STOP))
    return `p.${residue(pair, first)}Ter`;
  if (inserted === '') return `p.${range(pair, first, end)}del`;
  if (end > first) {
    const isSubstitution = end - first === 1 && inserted.length === 1;
    return `p.${range(pair, first, end)}${isSubstitution ? '' : 'delins'}${threeLetters(inserted)}`;
  }
  if (before.endsWith(inserted, first)) return `p.${range(pair, first - inserted.length, first)}dup`;
  return first === 0 ? 'p.?' : `p.${range(pair, first - 1, first + 1)}ins${threeLetters(inserted)}`;
}
