import { ConsensusErrors } from './consensus-errors.js';
import { editOf } from './edits.js';
import { GradedPileup } from './graded-pileup.js';
import type { Pileup } from './pileup.js';
import { PLAIN_GAP_PHRED, slippagePhred } from './repeats.js';
import { BASE_RANKS } from './sequence.js';
import { fromPhred, toPhred } from './statistics.js';

/** The errors that base qualities do not know of, because they were made before sequencing. */
export interface Noise {
  /** By `4 × the true base's rank + the read base's rank`: how often a confident base is wrong in that way. */
  substitutionRates: number[];
  /** The library's slippage in short repeats and in long ones, as multiples of a typical PCR library's. */
  slippageFactors: [short: number, long: number];
  /** Only for a tumour's consensus reads, which are then called as low as these errors allow. */
  consensus?: ConsensusErrors;
}

/** Where there is little to measure, the estimates stay near these, as if so much had been seen. */
const USUAL_SUBSTITUTION_RATE = 1e-4;
const USUAL_RATE_BASES = 3000;
const USUAL_SLIPS = 3;
/** What exceeds a clean library's rate is damage, which some places suffer more than the mean. */
const CLEAN_RATE = 3e-4;
const DAMAGE_ALLOWANCE = 0.5;
/** No base is trusted beyond this, however clean the library. */
const MIN_SUBSTITUTION_RATE = 5e-5;
const MIN_SLIPPAGE_FACTOR = 0.03;
const MAX_SLIPPAGE_FACTOR = 8;
/** Shorter runs slip too seldom to measure; in longer ones slippage cannot be told from a variant. */
const MEASURED_RUNS = /A{7,}|C{7,}|G{7,}|T{7,}/g;
const MAX_MEASURED_RUN = 16;
/** Polymerases differ in how fast slippage grows with length, so runs from this length are measured apart. */
const LONG_RUN = 10;
const VARIANT_RUN_SHARE = 0.25;
/** One deep place must not outweigh the others. */
const MAX_RUN_WEIGHT = 100;

/** A place with more of one base than this may hold a variant. The first is for a rough look, the last its floor. */
const ROUGH_VARIANT_SHARE = 0.08;
const MIN_VARIANT_SHARE = 0.01;
const VARIANT_EXCESS = 3;

/** `variantShares` are indexed as the rates are. */
function substitutionRates(pileups: readonly Pileup[], variantShares: number[]): number[] {
  const bases = new Float64Array(4);
  const errors = new Float64Array(16);
  for (const pileup of pileups) {
    const { codes, start } = pileup.reference;
    for (let at = 0; at < codes.length; at++) {
      const rank = BASE_RANKS[codes[at]!]!;
      if (rank >= 0) bases[rank]! += pileup.depth(start + at);
    }
    for (const [key, { reads, confidentReads }] of pileup.mismatches) {
      const kind = 4 * BASE_RANKS[codes[key >> 2]!]! + (key & 3);
      const mayBeVariant = reads > 2 && reads > variantShares[kind]! * pileup.depth(start + (key >> 2));
      if (!mayBeVariant) errors[kind]! += confidentReads;
    }
  }
  return Array.from(errors, (count, kind) => {
    const rate =
      (count + USUAL_SUBSTITUTION_RATE * USUAL_RATE_BASES) / (bases[kind >> 2]! + USUAL_RATE_BASES);
    return Math.max(MIN_SUBSTITUTION_RATE, rate + DAMAGE_ALLOWANCE * Math.max(0, rate - CLEAN_RATE));
  });
}

function slippageFactors(pileups: readonly Pileup[]): Noise['slippageFactors'] {
  const short = { seen: 0, expected: 0 };
  const long = { seen: 0, expected: 0 };
  for (const pileup of pileups) {
    const { reference, gaps } = pileup;
    for (const { 0: run, index } of reference.text(reference.start, reference.end).matchAll(MEASURED_RUNS)) {
      const start = reference.start + index;
      const depth = pileup.depth(start);
      const slips = [editOf(start, start + 1, ''), editOf(start, start, run[0]!)];
      const share = slips.reduce((sum, { key }) => sum + (gaps.get(key)?.reads ?? 0), 0) / depth;
      if (run.length > MAX_MEASURED_RUN || !(share < VARIANT_RUN_SHARE)) continue;
      const weight = Math.min(depth, MAX_RUN_WEIGHT);
      const tally = run.length < LONG_RUN ? short : long;
      tally.seen += weight * share;
      tally.expected += weight * slips.length * fromPhred(slippagePhred(1, run.length));
    }
  }
  // Each class falls back on the two together, and those on the typical library.
  const overall = (short.seen + long.seen + USUAL_SLIPS) / (short.expected + long.expected + USUAL_SLIPS);
  const factorOf = ({ seen, expected }: typeof short) => {
    const factor = (seen + USUAL_SLIPS * overall) / (expected + USUAL_SLIPS);
    return Math.min(MAX_SLIPPAGE_FACTOR, Math.max(MIN_SLIPPAGE_FACTOR, factor));
  };
  return [factorOf(short), factorOf(long)];
}

/** Measures a library's noise at the places where the reads show no variant. */
export function measureNoise(pileups: readonly Pileup[], isConsensus = false): Noise {
  // In badly fixed tissue, damage alone puts a percent or two of T at every C.
  const rough = substitutionRates(pileups, Array<number>(16).fill(ROUGH_VARIANT_SHARE));
  const variantShares = rough.map((rate) => Math.max(MIN_VARIANT_SHARE, VARIANT_EXCESS * rate));
  return {
    substitutionRates: substitutionRates(pileups, variantShares),
    slippageFactors: slippageFactors(pileups),
    consensus: isConsensus
      ? new ConsensusErrors(pileups.map(({ reference, reads }) => new GradedPileup(reference, reads)))
      : undefined,
  };
}

/** Slippage levels off in the longest repeats, whatever the library. */
const MIN_SLIPPAGE_PHRED = 10;

/** How seldom a read of this library has one unit more (or less) of a repeat. */
export function librarySlippagePhred({ slippageFactors }: Noise, unit: number, length: number): number {
  const phred = slippagePhred(unit, length) + toPhred(slippageFactors[length / unit < LONG_RUN ? 0 : 1]);
  return Math.max(MIN_SLIPPAGE_PHRED, Math.min(PLAIN_GAP_PHRED, phred));
}
