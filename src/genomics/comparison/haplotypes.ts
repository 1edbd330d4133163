import { firstAbove } from '../intervals.js';

/**
 * Matches two lists of variants by the sequence that they make, after Cleary et al. 2015 (vcfeval). The variants are
 * taken from left to right. Each is left out or put on one or both haplotypes of its side, and a choice lives on
 * while the two sides' haplotypes agree. The choice that leaves out the fewest variants wins.
 */

/** Bases `start` to `end` (0-based, `end` excluded) become `bases`. It has no anchor base. */
export interface Edit {
  start: number;
  end: number;
  bases: string;
  /** Null if any number will do. */
  copies: 1 | 2 | null;
}

/** The reference between two positions of the contig; shorter where the contig ends. */
export type ReferenceBases = (start: number, end: number) => string;

/** One haplotype on both sides; index 0 is the truth and 1 the calls. */
interface Strand {
  /** How far along the reference each side has been spelt out. */
  reached: [number, number];
  /** What each has spelt beyond the other. At most one is not empty. */
  ahead: [string, string];
}

interface Taken {
  edit: Edit;
  before: Taken | null;
}

interface Choice {
  strands: [Strand, Strand];
  taken: Taken | null;
  count: number;
}

/** A tangle of dozens of variants in one repeat would give more; the choices that took the fewest are dropped. */
const MAX_CHOICES = 2000;
const STEP_BASES = 64;

const PLACEMENTS = { 1: [[0], [1]], 2: [[0, 1]], any: [[0], [1], [0, 1]] };

/** Other spellings of a change lie within its repeat, and longer repeats than this are beyond short reads. */
export const SPELLING_REACH = 500;

/** Zero for the same change in the same spelling. */
export const byPlace = (a: Edit, b: Edit): number =>
  a.start - b.start || a.end - b.end || Number(a.bases > b.bases) - Number(a.bases < b.bases);

export const haveSameCopies = (a: Edit, b: Edit): boolean =>
  a.copies === null || b.copies === null || a.copies === b.copies;

const isLevel = ({ reached, ahead }: Strand) =>
  reached[0] === reached[1] && ahead[0] === '' && ahead[1] === '';

/** Null if the two sides have spelt different bases. */
function settled(reached: [number, number], truth: string, calls: string): Strand | null {
  const shared = Math.min(truth.length, calls.length);
  if (truth.slice(0, shared) !== calls.slice(0, shared)) return null;
  return { reached, ahead: [truth.slice(shared), calls.slice(shared)] };
}

/** Copies the reference up to a position onto each side that is not there yet. */
function advance(from: Strand, position: number, reference: ReferenceBases): Strand | null {
  let strand: Strand | null = from;
  while (strand && Math.min(...strand.reached) < position) {
    if (isLevel(strand)) return { reached: [position, position], ahead: strand.ahead };
    const { reached, ahead }: Strand = strand;
    const to = Math.min(position, Math.min(...reached) + STEP_BASES);
    const spelt = (side: 0 | 1): string =>
      ahead[side] + (reached[side] < to ? reference(reached[side], to) : '');
    strand = settled([Math.max(reached[0], to), Math.max(reached[1], to)], spelt(0), spelt(1));
  }
  return strand;
}

/** The strand must have been advanced to the edit. Null too if an earlier edit of that side covers its place. */
function apply({ reached, ahead }: Strand, side: number, { start, end, bases }: Edit): Strand | null {
  if (reached[side]! > start) return null;
  return side === 0
    ? settled([end, reached[1]], ahead[0] + bases, ahead[1])
    : settled([reached[0], end], ahead[0], ahead[1] + bases);
}

function advanced(choice: Choice, position: number, reference: ReferenceBases): Choice[] {
  const [first, second] = choice.strands.map((strand) => advance(strand, position, reference));
  return first && second ? [{ ...choice, strands: [first, second] }] : [];
}

function withEdit({ strands, taken, count }: Choice, side: number, edit: Edit): Choice[] {
  return PLACEMENTS[edit.copies ?? 'any'].flatMap((placement): Choice[] => {
    const [first, second] = strands.map((strand, index) =>
      placement.includes(index) ? apply(strand, side, edit) : strand,
    );
    return first && second
      ? [{ strands: [first, second], taken: { edit, before: taken }, count: count + 1 }]
      : [];
  });
}

/** Choices in the same state have the same future, whichever haplotype is called the first. */
function bestOfEachState(choices: Choice[]): Choice[] {
  const best = new Map<string, Choice>();
  for (const choice of choices) {
    const keys = choice.strands.map(
      ({ reached, ahead }) => `${reached[0]},${reached[1]},${ahead[0]},${ahead[1]}`,
    );
    const state = keys.sort().join('|');
    if (choice.count > (best.get(state)?.count ?? -1)) best.set(state, choice);
  }
  const kept = [...best.values()];
  if (kept.length <= MAX_CHOICES) return kept;
  // One whose sides are level can always be finished, so it is never dropped.
  const priority = (choice: Choice) =>
    choice.strands.every(isLevel) ? Number.MAX_SAFE_INTEGER : choice.count;
  return kept.sort((a, b) => priority(b) - priority(a)).slice(0, MAX_CHOICES);
}

function search(
  truth: readonly Edit[],
  calls: readonly Edit[],
  reference: ReferenceBases,
  contigLength: number,
): Set<Edit> {
  const ordered = [truth, calls]
    .flatMap((edits, side) => edits.map((edit) => ({ edit, side })))
    .sort((a, b) => byPlace(a.edit, b.edit));
  const blank: Strand = { reached: [0, 0], ahead: ['', ''] };
  let choices: Choice[] = [{ strands: [blank, blank], taken: null, count: 0 }];
  for (const { edit, side } of ordered) {
    const here = choices.flatMap((choice) => advanced(choice, edit.start, reference));
    choices = bestOfEachState(here.flatMap((choice) => [choice, ...withEdit(choice, side, edit)]));
  }

  const finished = choices.flatMap((choice) => advanced(choice, contigLength, reference));
  const [winner] = bestOfEachState(finished.filter(({ strands }) => strands.every(isLevel)));
  const matched = new Set<Edit>();
  for (let taken = winner?.taken; taken; taken = taken.before) matched.add(taken.edit);
  return matched;
}

/**
 * The largest set of edits, from both lists, with which the two sides spell the same pair of haplotypes. Each list
 * must be sorted by `byPlace`. Nearly all edits have a twin on the other side, and only the rest, with the twins
 * near them, need the search.
 */
export function matchHaplotypes(
  truth: readonly Edit[],
  calls: readonly Edit[],
  reference: ReferenceBases,
  contigLength: number,
): Set<Edit> {
  const twinned = new Set<Edit>();
  let next = 0;
  for (const edit of truth) {
    while (next < calls.length && byPlace(calls[next]!, edit) < 0) next++;
    const call = calls[next];
    if (call && byPlace(call, edit) === 0 && haveSameCopies(call, edit)) twinned.add(edit).add(call);
  }
  const lone = Float64Array.from(
    [...truth, ...calls].filter((edit) => !twinned.has(edit)),
    ({ start }) => start,
  ).sort();
  const isNearLone = ({ start }: Edit) =>
    (lone[firstAbove(lone, start - SPELLING_REACH)] ?? Infinity) < start + SPELLING_REACH;
  const nearTruth = truth.filter(isNearLone);
  const nearCalls = calls.filter(isNearLone);
  for (const edit of [...nearTruth, ...nearCalls]) twinned.delete(edit);
  for (const edit of search(nearTruth, nearCalls, reference, contigLength)) twinned.add(edit);
  return twinned;
}
