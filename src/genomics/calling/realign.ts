import { gradeOf } from '../umi/evidence.js';
import { librarySlippagePhred, type Noise } from './noise.js';
import { CONFIDENT_QUALITY, POOR_QUALITY } from './pileup.js';
import type { Read } from './reads.js';
import { PLAIN_GAP_PHRED, visitRepeats } from './repeats.js';
import { BASE_RANKS, encodeBases } from './sequence.js';
import { fromPhred, toPhred } from './statistics.js';

/** A read that costs this much does not come from the haplotype, and how much more is of no interest. */
export const MISFIT_PHRED = 160;
/** Each further base of a gap, and a slip's second unit. */
export const EXTENSION_PHRED = 9;
/** How far a read may drift from where its alignment puts it. Longer gaps are haplotypes of their own. */
export const BAND = 6;
const QUALITIES = 256;
/**
 * Where a sequencer struggles it errs the same way in read after read, and gives those bases low qualities. So a
 * poor base counts for almost nothing, and a fair one as if all of its errors gave this one letter.
 */
const POOR_MISMATCH_PHRED = 3;

/** A haplotype's sequence, and the repeats in it where a read may slip. */
export interface Template {
  codes: Uint8Array;
  /** For each base, its repeat's place in `repeats`; 0 outside any. */
  repeatAt: Uint16Array;
  repeats: { unit: number; phred: number }[];
  cheapestGap: number;
  /** In bases; at least 1. */
  longestSlip: number;
}

/** The bases of a read that are scored: the same ones against every haplotype of a window. */
export interface ReadPart {
  /** The place in the read of the first of them. */
  from: number;
  /** For each: `256 × quality + base`. */
  calls: number[];
}

export function partOf(read: Read, from: number, to: number): ReadPart {
  const calls: number[] = [];
  for (let at = from; at < to; at++) calls.push((read.quality(at) << 8) | read.base(at));
  return { from, calls };
}

const mismatchTables = new WeakMap<Noise, Uint8Array>();

/** By `(16 × quality + true base) × 16 + read base`: how much less likely that base is than the true one. */
function mismatchTable(noise: Noise): Uint8Array {
  let table = mismatchTables.get(noise);
  if (table) return table;
  mismatchTables.set(noise, (table = new Uint8Array(QUALITIES << 8)));
  for (let quality = 0; quality < QUALITIES; quality++) {
    const error = fromPhred(quality);
    for (const truth of [1, 2, 4, 8]) {
      for (const base of [1, 2, 4, 8].filter((other) => other !== truth)) {
        const kind = 4 * BASE_RANKS[truth]! + BASE_RANKS[base]!;
        const rate = noise.consensus?.rates[kind]![gradeOf(quality)] ?? noise.substitutionRates[kind]!;
        const chance = Math.max(rate, quality < CONFIDENT_QUALITY ? error : error / 3);
        const phred = quality > POOR_QUALITY ? toPhred(chance) : Math.min(quality, POOR_MISMATCH_PHRED);
        table[(quality << 8) | (truth << 4) | base] = Math.round(phred);
      }
    }
  }
  return table;
}

export function templateOf(sequence: string, noise: Noise): Template {
  const codes = encodeBases(sequence);
  const repeatAt = new Uint16Array(codes.length);
  const repeats = [{ unit: 0, phred: PLAIN_GAP_PHRED }];
  let cheapestGap = PLAIN_GAP_PHRED;
  visitRepeats(codes, (start, end, unit) => {
    const phred = Math.round(librarySlippagePhred(noise, unit, end - start));
    if (phred >= PLAIN_GAP_PHRED) return;
    repeats.push({ unit, phred });
    cheapestGap = Math.min(cheapestGap, phred);
    for (let at = start; at < end; at++)
      if (phred < repeats[repeatAt[at]!]!.phred) repeatAt[at] = repeats.length - 1;
  });
  const longestSlip = Math.max(1, ...repeats.map(({ unit }) => 2 * unit));
  return { codes, repeatAt, repeats, cheapestGap, longestSlip };
}

/** Cells beyond both edges of the band, which a slip may look at. */
const MARGIN = 12;
/** Two rows of the table, and the row of paths that end in an inserted base. They grow as needed. */
let rows = [0, 1, 2].map(() => new Int32Array(256));

/** Scores reads against haplotypes: the likeliest path through a pair hidden Markov model, in phred units. */
export class Realigner {
  private readonly mismatch: Uint8Array;

  constructor(noise: Noise) {
    this.mismatch = mismatchTable(noise);
  }

  /** Quick, and never less than `cost`. `diagonals` say where on the template the read's first base may lie. */
  straightCost(read: ReadPart, template: Template, diagonals: readonly number[], limit: number): number {
    for (const diagonal of diagonals) limit = this.withoutGaps(read, template, diagonal, limit);
    return limit;
  }

  /** The cost, or `limit` if that is less. `diagonals` must ascend. */
  cost(read: ReadPart, template: Template, diagonals: readonly number[], limit: number): number {
    let best = this.straightCost(read, template, diagonals, limit);
    for (let first = 0, last = 0; last < diagonals.length && best > template.cheapestGap; last++) {
      if ((diagonals[last + 1] ?? Infinity) - diagonals[last]! <= 2 * BAND) continue;
      best = this.withGaps(read, template, diagonals[first]! - BAND, diagonals[last]! + BAND, best);
      first = last + 1;
    }
    return best;
  }

  private withoutGaps(
    { from, calls }: ReadPart,
    { codes }: Template,
    diagonal: number,
    limit: number,
  ): number {
    const { mismatch } = this;
    const offset = from + diagonal;
    const to = Math.min(calls.length, codes.length - offset);
    let cost = 0;
    for (let at = Math.max(0, -offset); at < to && cost < limit; at++)
      cost += mismatch[calls[at]! | (codes[at + offset]! << 4)]!;
    return Math.min(cost, limit);
  }

  /**
   * One row for each base of the read, one cell for each diagonal from `low` to `high` that is still under the
   * limit. A slip is a jump by whole units inside a repeat: cheap gaps of other sizes could hide an SNV there.
   */
  private withGaps(
    { from, calls }: ReadPart,
    template: Template,
    low: number,
    high: number,
    limit: number,
  ): number {
    const { codes, repeatAt, repeats } = template;
    const { mismatch } = this;
    const lastCell = MARGIN + high - low;
    const size = lastCell + MARGIN + 1;
    if (rows[0]!.length < size) rows = rows.map(() => new Int32Array(2 * size));
    let before = rows[0]!.fill(MISFIT_PHRED, 0, size).fill(0, MARGIN, lastCell + 1);
    let now = rows[1]!.fill(MISFIT_PHRED, 0, size);
    const inserted = rows[2]!.fill(MISFIT_PHRED, 0, size);
    let cheapest = 0;
    let firstLive = MARGIN;
    let lastLive = lastCell;
    for (let at = 0; at < calls.length && cheapest < limit; at++) {
      const row = calls[at]!;
      const offset = from + at + low - MARGIN;
      // Once no slip is affordable, a path can move by one diagonal at most.
      const reach = cheapest + template.cheapestGap < limit ? template.longestSlip : 1;
      const first = Math.max(MARGIN, firstLive - reach);
      const last = Math.min(lastCell, lastLive + reach);
      let deleted = MISFIT_PHRED;
      cheapest = MISFIT_PHRED;
      firstLive = size;
      for (let cell = MARGIN; cell <= lastCell; cell++) {
        const place = offset + cell;
        if (cell < first || (cell > last && deleted >= limit)) {
          now[cell] = MISFIT_PHRED;
          continue;
        }
        let cost = before[cell]!;
        if (place >= 0 && place < codes.length) {
          const repeat = repeatAt[place]!;
          if (repeat > 0) {
            const { unit, phred } = repeats[repeat]!;
            for (let jump = unit, price = phred; jump <= 2 * unit; jump += unit, price += EXTENSION_PHRED) {
              if (place >= jump && repeatAt[place - jump] === repeat)
                cost = Math.min(cost, before[cell - jump]! + price);
              if (place + jump < codes.length && repeatAt[place + jump] === repeat)
                cost = Math.min(cost, before[cell + jump]! + price);
            }
          }
          const insertion = Math.min(
            before[cell + 1]! + PLAIN_GAP_PHRED,
            inserted[cell + 1]! + EXTENSION_PHRED,
          );
          cost = Math.min(Math.min(cost + mismatch[row | (codes[place]! << 4)]!, insertion), deleted);
          inserted[cell] = insertion;
          deleted = Math.min(cost + PLAIN_GAP_PHRED, deleted + EXTENSION_PHRED);
        }
        now[cell] = cost;
        if (cost >= limit) continue;
        if (cost < cheapest) cheapest = cost;
        if (cell < firstLive) firstLive = cell;
        lastLive = cell;
      }
      const spare = before;
      before = now;
      now = spare;
    }
    return Math.min(cheapest, limit);
  }
}
