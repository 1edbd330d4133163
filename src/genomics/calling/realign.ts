import { librarySlippagePhred, type Noise } from './noise.js';
import { CONFIDENT_QUALITY, POOR_QUALITY } from './pileup.js';
import type { Read } from './reads.js';
import { PLAIN_GAP_PHRED, visitRepeats } from './repeats.js';
import { BASE_RANKS, encodeBases } from './sequence.js';
import { fromPhred, toPhred } from './statistics.js';

/** A read that costs this much does not come from the haplotype, and how much more is of no interest. */
export const MISFIT_PHRED = 160;
/** Each further base of a gap or, in a repeat, each further unit. */
const GAP_EXTENSION_PHRED = 9;
/** How far a read may drift from where its alignment puts it. Longer gaps are haplotypes of their own. */
export const BAND = 6;
const QUALITIES = 256;
/**
 * Where a sequencer struggles it errs the same way in read after read, and gives those bases low qualities. So a
 * poor base counts for almost nothing, and a fair one as if all of its errors gave this one letter.
 */
const POOR_MISMATCH_PHRED = 3;

/** A haplotype's sequence with the cost, at each base, of a gap in a read. */
export interface Template {
  codes: Uint8Array;
  gapOpen: Uint8Array;
  gapExtend: Uint8Array;
  cheapestGap: number;
}

/** The bases of a read that are scored: the same ones against every haplotype of a window. */
export interface ReadPart {
  read: Read;
  from: number;
  to: number;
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
        const rate = noise.substitutionRates[4 * BASE_RANKS[truth]! + BASE_RANKS[base]!]!;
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
  const gapOpen = new Uint8Array(codes.length).fill(PLAIN_GAP_PHRED);
  const gapExtend = new Uint8Array(codes.length).fill(GAP_EXTENSION_PHRED);
  let cheapestGap = PLAIN_GAP_PHRED;
  visitRepeats(codes, (start, end, unit) => {
    // Priced so that a gap of one whole unit costs what one slip does.
    const slip = Math.round(librarySlippagePhred(noise, unit, end - start));
    const extend = Math.ceil(GAP_EXTENSION_PHRED / unit);
    const open = Math.max(1, slip - extend * (unit - 1));
    for (let at = start; at < end && slip < PLAIN_GAP_PHRED; at++) {
      if (slip >= gapOpen[at]!) continue;
      cheapestGap = Math.min(cheapestGap, open);
      gapOpen[at] = open;
      gapExtend[at] = extend;
    }
  });
  return { codes, gapOpen, gapExtend, cheapestGap };
}

/** Scores reads against haplotypes: the likeliest path through a pair hidden Markov model, in phred units. */
export class Realigner {
  private readonly mismatch: Uint8Array;
  private paired = new Int32Array(256);
  private inserted = new Int32Array(256);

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
    { read, from, to: end }: ReadPart,
    { codes }: Template,
    diagonal: number,
    limit: number,
  ): number {
    const to = Math.min(end, codes.length - diagonal);
    let cost = 0;
    for (let at = Math.max(from, -diagonal); at < to && cost < limit; at++)
      cost += this.mismatch[(read.quality(at) << 8) | (codes[at + diagonal]! << 4) | read.base(at)]!;
    return Math.min(cost, limit);
  }

  /** One row for each base of the read, one cell for each diagonal from `low` to `high` that is still under the limit. */
  private withGaps(
    { read, from, to: end }: ReadPart,
    template: Template,
    low: number,
    high: number,
    limit: number,
  ): number {
    const { codes, gapOpen, gapExtend } = template;
    const width = high - low + 1;
    if (this.paired.length <= width)
      [this.paired, this.inserted] = [new Int32Array(2 * width), new Int32Array(2 * width)];
    const { paired, inserted, mismatch } = this;
    paired.fill(0, 0, width);
    inserted.fill(MISFIT_PHRED, 0, width + 1);
    paired[width] = MISFIT_PHRED;
    const to = Math.min(end, codes.length - low);
    let [cheapest, firstLive, lastLive] = [0, 0, width - 1];
    for (let at = Math.max(from, -high); at < to && cheapest < limit; at++) {
      const row = (read.quality(at) << 8) | read.base(at);
      const start = Math.max(0, firstLive - 1);
      const last = lastLive;
      let deleted = MISFIT_PHRED;
      cheapest = MISFIT_PHRED;
      firstLive = width;
      for (
        let cell = start, place = at + low + start;
        cell < width && (cell <= last || deleted < limit);
        cell++, place++
      ) {
        let cost = paired[cell]!;
        if (place >= 0 && place < codes.length) {
          const open = gapOpen[place]!;
          const extend = gapExtend[place]!;
          const insertion = Math.min(paired[cell + 1]! + open, inserted[cell + 1]! + extend);
          cost = Math.min(Math.min(cost + mismatch[row | (codes[place]! << 4)]!, insertion), deleted);
          inserted[cell] = insertion;
          paired[cell] = cost;
          deleted = Math.min(cost + open, deleted + extend);
        }
        if (cost >= limit) continue;
        if (cost < cheapest) cheapest = cost;
        if (cell < firstLive) firstLive = cell;
        lastLive = cell;
      }
    }
    return Math.min(cheapest, limit);
  }
}
