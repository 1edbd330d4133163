import { GRADES, QUALITY_CEILINGS } from '../umi/evidence.js';
import { MIN_FRACTION, MIN_QUALITY } from './call-filters.js';
import {
  expectedErrors,
  FALSE_CALL_CHANCE,
  fewestBeyondErrors,
  sumOf,
  type ConsensusErrors,
} from './consensus-errors.js';
import type { ByGrade } from './graded-pileup.js';
import { WELL_MAPPED } from './placement.js';
import { SUBCLONAL_PHRED } from './mixture.js';
import type { Noise } from './noise.js';
import { POOR_QUALITY } from './pileup.js';
import { SNV_PHRED } from './priors.js';
import { DELETION, INSERTION, MATCH, SOFT_CLIP, type SortedReads } from './reads.js';
import type { Span } from './sequence.js';
import { binomialAtMost, fromPhred, toPhred } from './statistics.js';

/** How well a place could have shown an SNV. */
export interface Sensitivity {
  /** Molecules that could, at the span's worst base. */
  depth: number;
  /** The least fraction that passes 19 times in 20; null if none would. */
  limit: number | null;
}

const POWER = 0.95;
/** The limit is stated for bases of quality 30, or for the library's own noise if that is worse. */
const BASE_ERROR = fromPhred(30) / 3;

/** By grade. One read's base is taken as above; the others are never trusted beyond their ceilings. */
const LEAST_ERRORS = [BASE_ERROR, fromPhred(QUALITY_CEILINGS.strand), fromPhred(QUALITY_CEILINGS.duplex)];

function usableDepth(span: Span, reads: SortedReads): number {
  const depths = new Int32Array(span.end - span.start);
  const countedTo = new Map<number, number>();
  for (const read of reads.touching(span)) {
    if (read.mappingQuality < WELL_MAPPED) continue;
    const from = Math.max(span.start, countedTo.get(read.fragment) ?? 0);
    countedTo.set(read.fragment, Math.max(from, read.end));
    let position = read.start;
    let offset = 0;
    for (let index = 0; index < read.operationCount; index++) {
      const operation = read.operation(index);
      const length = read.operationLength(index);
      const isOnReference = operation === MATCH || operation === DELETION;
      for (
        let at = Math.max(from, position);
        isOnReference && at < Math.min(span.end, position + length);
        at++
      )
        if (operation === DELETION || read.quality(offset + at - position) > POOR_QUALITY)
          depths[at - span.start]!++;
      if (isOnReference) position += length;
      if (operation === MATCH || operation === INSERTION || operation === SOFT_CLIP) offset += length;
    }
  }
  return depths.reduce((least, depth) => Math.min(least, depth));
}

/** The fewest molecules, from `fewest` up, that the mixture model would pass at this depth. */
function carriersNeeded(depth: number, error: number, fewest: number): number | null {
  for (let carriers = Math.max(2, fewest); carriers <= depth; carriers++) {
    const fraction = carriers / depth;
    const others = carriers < depth ? (depth - carriers) * toPhred(1 - fraction) : 0;
    const evidence = carriers * (toPhred(error) - toPhred(fraction)) - others;
    if (fraction > error && evidence >= SNV_PHRED + SUBCLONAL_PHRED + MIN_QUALITY) return carriers;
  }
  return null;
}

/** The least fraction at which so many of the molecules carry a change 19 times in 20. */
export function fractionGiving(needed: number | null, depth: number, decimals = 4): number | null {
  if (needed === null) return null;
  let low = 0;
  let high = 1;
  while (high - low > 0.1 / 10 ** decimals) {
    const middle = (low + high) / 2;
    if (binomialAtMost(needed - 1, depth, middle) > 1 - POWER) low = middle;
    else high = middle;
  }
  return Math.ceil(high * 10 ** decimals) / 10 ** decimals;
}

export function detectionLimit(depth: number, error: number): number | null {
  const fewest = Math.ceil(MIN_FRACTION * depth);
  return fractionGiving(carriersNeeded(depth, Math.max(error, BASE_ERROR), fewest), depth);
}

/** For consensus reads: the best that all molecules give, or the better confirmed alone. Infinity for none. */
function consensusLimit(depths: ByGrade, rates: ByGrade): number {
  const limits = GRADES.map((_, lowest) => {
    const depth = sumOf(depths.slice(lowest));
    const phreds = depths.map(
      (count, grade) => count * toPhred(Math.max(rates[grade]!, LEAST_ERRORS[grade]!)),
    );
    const fewest = Math.min(
      fewestBeyondErrors(expectedErrors(depths, rates, lowest), FALSE_CALL_CHANCE),
      lowest === 0 ? Math.ceil(MIN_FRACTION * depth) : Infinity,
    );
    const error = fromPhred(sumOf(phreds.slice(lowest)) / depth);
    return fractionGiving(carriersNeeded(depth, error, fewest), depth) ?? Infinity;
  });
  return Math.min(...limits);
}

/** At the span's worst base, for the change that errors there imitate most. */
function consensusSensitivity({ start, end }: Span, errors: ConsensusErrors): Sensitivity {
  let depth = Infinity;
  let limit = 0;
  for (let position = start; position < end; position++) {
    // The margins of neighbouring slices overlap, and only one of them has all the reads.
    const [pileup] = errors.pileups
      .filter(({ reference }) => reference.start <= position && position < reference.end)
      .sort((a, b) => sumOf(b.depthsAt(position)) - sumOf(a.depthsAt(position)));
    if (!pileup) return { depth: 0, limit: null };
    const depths = pileup.depthsAt(position);
    const changes = [0, 1, 2, 3].map((rank) => errors.ratesAt(pileup.reference, position, rank));
    const limits = changes.flatMap((rates) => (rates ? consensusLimit(depths, rates) : []));
    depth = Math.min(depth, sumOf(depths));
    limit = limits.length > 0 ? Math.max(limit, ...limits) : Infinity;
  }
  return { depth, limit: limit === Infinity ? null : limit };
}

/** `noise` must have been measured over the span. */
export function sensitivityAt(span: Span, reads: SortedReads, noise: Noise): Sensitivity {
  if (noise.consensus) return consensusSensitivity(span, noise.consensus);
  const depth = usableDepth(span, reads);
  return { depth, limit: detectionLimit(depth, Math.max(...noise.substitutionRates)) };
}
