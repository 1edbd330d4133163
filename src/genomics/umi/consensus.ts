import { POOR_QUALITY } from '../calling/pileup.js';
import { CIGAR, type BamRead } from '../formats/bam.js';
import { QUALITY_CEILINGS } from './evidence.js';
import { isReverse } from './family-key.js';

/** A read in the order of sequencing, so that all reads from one end of a molecule start together. */
export interface Cycles {
  /** As BAM codes them. */
  bases: Uint8Array;
  qualities: Uint8Array;
}

const UNKNOWN_BASE = 15;
const NO_SAY = 2;
/** A struggling sequencer errs the same way in read after read, so poor bases hardly add up. */
const POOR_WEIGHT = 3;
/** An error of an early PCR cycle is this rare, and each read of its lead over the true base makes it rarer. */
const EARLY_ERROR_PHRED = 45;
const LEAD_PHRED = 5;
/** A read is out of step from where its mismatches outweigh its matches by this much, at this much each. */
const OUT_OF_STEP_SCORE = 5;
const MISMATCH_SCORE = 3;
/** BAM's mark for a read stored without qualities, and what such a read is taken to have. */
const NO_QUALITY = 0xff;
const ASSUMED_QUALITY = 20;

export function cyclesOf(read: BamRead): Cycles {
  const { length, bytes, basesAt, qualitiesAt } = read;
  const both = Buffer.allocUnsafe(2 * length);
  const step = isReverse(read) ? -1 : 1;
  for (let offset = 0, cycle = step < 0 ? length - 1 : 0; offset < length; offset++, cycle += step) {
    const quality = bytes[qualitiesAt + offset]!;
    both[cycle] = (bytes[basesAt + (offset >> 1)]! >> (offset & 1 ? 0 : 4)) & 15;
    both[length + cycle] =
      quality === NO_QUALITY ? ASSUMED_QUALITY : Math.min(quality, QUALITY_CEILINGS.read);
  }
  return { bases: both.subarray(0, length), qualities: both.subarray(length) };
}

/** The first cycle from which the reads differ as a gap makes them; Infinity if they never do. */
function partingCycle(one: Cycles, other: Cycles, hasOtherGaps: boolean): number {
  const length = Math.min(one.bases.length, other.bases.length);
  let score = 0;
  let start = 0;
  for (let cycle = 0; cycle < length; cycle++) {
    if (score === 0) start = cycle;
    if (Math.min(one.qualities[cycle]!, other.qualities[cycle]!) <= POOR_QUALITY) continue;
    score = Math.max(0, score + (one.bases[cycle] === other.bases[cycle] ? -1 : MISMATCH_SCORE));
    if (score > OUT_OF_STEP_SCORE * (hasOtherGaps ? 1 : 2)) return start;
  }
  return Infinity;
}

/** The net lengths of a read's gaps, in order; empty if it has none. */
export function gapsOf(read: BamRead): string {
  let gaps = '';
  for (let index = 0; index < read.operationCount; index++) {
    const operation = read.operation(index);
    if (operation === CIGAR.insertion) gaps += `+${read.operationLength(index)}`;
    if (operation === CIGAR.deletion) gaps += `-${read.operationLength(index)}`;
  }
  return gaps;
}

/** By `16 × cycle + base`. They grow as needed, and serve one family after another. */
let weights = new Int32Array(0);
let counts = new Int32Array(0);

/** Each base is that of most of the evidence, and its quality the odds against the likeliest way to be wrong. */
function vote(reads: Cycles[], length: number): Cycles {
  if (weights.length < 16 * length) {
    weights = new Int32Array(16 * length);
    counts = new Int32Array(16 * length);
  }
  weights.fill(0, 0, 16 * length);
  counts.fill(0, 0, 16 * length);
  for (const { bases, qualities } of reads) {
    for (let cycle = Math.min(length, bases.length) - 1; cycle >= 0; cycle--) {
      const cell = 16 * cycle + bases[cycle]!;
      const quality = qualities[cycle]!;
      weights[cell]! += quality > POOR_QUALITY ? quality : Math.min(quality, POOR_WEIGHT);
      if (quality > POOR_QUALITY) counts[cell]!++;
    }
  }
  const both = Buffer.allocUnsafe(2 * length);
  for (let cycle = 0; cycle < length; cycle++) {
    // No base has the code 0, so that cell stands for none.
    let best = 16 * cycle;
    let rival = best;
    weights[best] = counts[best] = 0;
    for (let base = 1; base <= 8; base *= 2) {
      const cell = 16 * cycle + base;
      if (weights[cell]! > weights[best]!) {
        rival = best;
        best = cell;
      } else if (weights[cell]! > weights[rival]!) rival = cell;
    }
    const dissent = weights[rival]!;
    const againstEarlyError =
      Math.max(0, EARLY_ERROR_PHRED - dissent) + LEAD_PHRED * (counts[best]! - counts[rival]!);
    const ceiling = counts[best]! > 0 ? QUALITY_CEILINGS.strand : POOR_QUALITY;
    const quality = Math.min(ceiling, weights[best]! - dissent, againstEarlyError);
    both[cycle] = quality > 0 ? best & 15 : UNKNOWN_BASE;
    both[length + cycle] = Math.max(NO_SAY, quality);
  }
  return { bases: both.subarray(0, length), qualities: both.subarray(length) };
}

/**
 * The consensus of one strand's reads, in step with `model`. A read that a gap puts out of step counts up to there.
 * Where a third of the reads or more have left, the gap is in doubt, and `trustedCycles` end.
 */
function strandConsensus(reads: BamRead[], model: BamRead, modelCycles: Cycles) {
  const gaps = gapsOf(model);
  const partings: number[] = [];
  const inStep = reads.map((read) => {
    if (read === model) return modelCycles;
    const cycles = cyclesOf(read);
    const hasOtherGaps = gapsOf(read) !== gaps;
    const isAlike = !hasOtherGaps && read.alignedBases === model.alignedBases;
    const parting = isAlike ? Infinity : partingCycle(cycles, modelCycles, hasOtherGaps);
    if (parting === Infinity) return cycles;
    partings.push(parting);
    return { bases: cycles.bases.subarray(0, parting), qualities: cycles.qualities };
  });
  const isAlone = inStep.length === 1 && inStep[0]!.bases.length === model.length;
  return {
    cycles: isAlone ? inStep[0]! : vote(inStep, model.length),
    trustedCycles: partings.sort((a, b) => a - b)[Math.ceil(reads.length / 3) - 1] ?? Infinity,
  };
}

/** Changes `one` into what the two strands say together. */
function joinStrands(one: Cycles, other: Cycles): void {
  for (let cycle = 0; cycle < one.bases.length; cycle++) {
    const stronger = Math.max(one.qualities[cycle]!, other.qualities[cycle]!);
    const weaker = Math.min(one.qualities[cycle]!, other.qualities[cycle]!);
    const isSame = one.bases[cycle] === other.bases[cycle];
    if (other.qualities[cycle]! > one.qualities[cycle]!) one.bases[cycle] = other.bases[cycle]!;
    if (weaker <= POOR_QUALITY)
      one.qualities[cycle] = isSame || weaker <= NO_SAY ? stronger : Math.max(NO_SAY, stronger - weaker);
    else if (isSame) one.qualities[cycle] = Math.min(QUALITY_CEILINGS.duplex, stronger + weaker);
    else {
      one.bases[cycle] = UNKNOWN_BASE;
      one.qualities[cycle] = NO_SAY;
    }
  }
}

/** What the reads from one end of a molecule say, by strand, laid out as `model`, which is one of them. */
export function consensusOf(strands: BamRead[][], model: BamRead): Cycles {
  const modelCycles = cyclesOf(model);
  const [one, other] = strands
    .filter((reads) => reads.length > 0)
    .map((reads) => strandConsensus(reads, model, modelCycles));
  const { cycles, trustedCycles } = one!;
  if (other) joinStrands(cycles, other.cycles);
  const trusted = Math.min(trustedCycles, other?.trustedCycles ?? Infinity, model.length);
  cycles.bases.fill(UNKNOWN_BASE, trusted);
  cycles.qualities.fill(NO_SAY, trusted);
  return cycles;
}
