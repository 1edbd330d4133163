import { lengthChange, type Edit } from './edits.js';
import type { ReferenceSlice, Span } from './sequence.js';

const MAX_REPEAT_UNIT = 6;

/**
 * How seldom a PCR library gains (or loses) one unit of a repeat, in phred units, by the number of units.
 * Slippage is as rare as any other gap up to three, then grows by over twofold a unit until it levels off near
 * one read in ten. A sample's own rate is measured as a multiple of this curve.
 */
const SLIPPAGE_BY_UNITS = [45, 45, 45, 45, 42, 38, 33, 29, 25, 21, 18, 16, 14, 13, 12, 11, 11, 10];

export const PLAIN_GAP_PHRED = SLIPPAGE_BY_UNITS[0]!;

/** A repeat of longer units slips about as a homopolymer of one unit more does. */
export function slippagePhred(unit: number, length: number): number {
  const units = Math.floor(length / unit) + (unit > 1 ? 1 : 0);
  return SLIPPAGE_BY_UNITS[units] ?? SLIPPAGE_BY_UNITS.at(-1)!;
}

/** Visits each run of three or more units of up to six bases. */
export function visitRepeats(
  codes: Uint8Array,
  visit: (start: number, end: number, unit: number) => void,
): void {
  for (let unit = 1; unit <= MAX_REPEAT_UNIT; unit++) {
    for (let start = 0, end = unit; end <= codes.length; end++) {
      if (end < codes.length && codes[end] === codes[end - unit]) continue;
      if (end - start >= 3 * unit) visit(start, end, unit);
      start = end - unit + 1;
    }
  }
}

function shortestUnit(bases: string): number {
  return (bases + bases).indexOf(bases, 1);
}

/** The repeat whose length a left-aligned insertion or deletion changes; null for any other edit. */
export function repeatOf(edit: Edit, reference: ReferenceSlice): { unit: number; length: number } | null {
  if (edit.bases && edit.end > edit.start) return null;
  const moved = edit.bases || reference.text(edit.start, edit.end);
  const unit = shortestUnit(moved);
  let length = 0;
  while (reference.at(edit.start + length) === moved[length % unit]) length++;
  return unit <= MAX_REPEAT_UNIT && length >= 2 * unit ? { unit, length } : null;
}

const MISMATCH_PENALTY = 4;
const GIVE_UP_DROP = 9;
const MAX_REACH = 150;

/** How far the sequence goes on repeating itself at a distance, allowing for a few differences. */
function reach(isRepeated: (steps: number) => boolean, gapBases: number): number {
  let score = 0;
  let best = 0;
  let bestSteps = 0;
  for (let steps = 0; steps < gapBases + MAX_REACH && score > best - GIVE_UP_DROP; steps++) {
    score += isRepeated(steps) ? 1 : -MISMATCH_PENALTY;
    if (score > best) {
      best = score;
      bestSteps = steps + 1;
    }
  }
  return bestSteps;
}

/** The stretch in which a gap could as well, or almost as well, lie. Only a read across all of it can tell. */
export function ambiguousSpan(edit: Edit, reference: ReferenceSlice): Span {
  const { start, end, bases } = edit;
  if (lengthChange(edit) === 0) return { start, end };
  const rightwards = (steps: number) => bases[steps] ?? reference.at(end + steps - bases.length);
  const leftwards = (steps: number) => bases.at(-1 - steps) ?? reference.at(start - 1 - steps + bases.length);
  const right = reach((steps) => rightwards(steps) === reference.at(start + steps), bases.length);
  const left = reach((steps) => leftwards(steps) === reference.at(end - 1 - steps), bases.length);
  return reference.around({ start: start - left, end: end + right }, 0);
}
