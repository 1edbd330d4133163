import { MIN_FRACTION, MIN_QUALITY } from './call-filters.js';
import { WELL_MAPPED } from './haplotypes.js';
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

/** The fewest molecules that the mixture model would pass at this depth. */
function carriersNeeded(depth: number, error: number): number | null {
  for (let carriers = Math.max(2, Math.ceil(MIN_FRACTION * depth)); carriers <= depth; carriers++) {
    const fraction = carriers / depth;
    const others = carriers < depth ? (depth - carriers) * toPhred(1 - fraction) : 0;
    const evidence = carriers * (toPhred(error) - toPhred(fraction)) - others;
    if (fraction > error && evidence >= SNV_PHRED + SUBCLONAL_PHRED + MIN_QUALITY) return carriers;
  }
  return null;
}

export function detectionLimit(depth: number, error: number): number | null {
  const needed = carriersNeeded(depth, Math.max(error, BASE_ERROR));
  if (needed === null) return null;
  let low = 0;
  let high = 1;
  while (high - low > 1e-5) {
    const middle = (low + high) / 2;
    if (binomialAtMost(needed - 1, depth, middle) > 1 - POWER) low = middle;
    else high = middle;
  }
  return Math.ceil(high * 1e4) / 1e4;
}

export function sensitivityAt(span: Span, reads: SortedReads, noise: Noise): Sensitivity {
  const depth = usableDepth(span, reads);
  return { depth, limit: detectionLimit(depth, Math.max(...noise.substitutionRates)) };
}
