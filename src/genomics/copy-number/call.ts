// Judges the stretches that a sample's fit has found, and says where an event could not have been seen.
import { FEWEST_REFERENCES, type CopyNumberVerdict } from '../../core/analysis/copy-number.js';
import type { CountedTarget } from './cohort.js';
import type { FittedSample } from './model.js';
import { rootOf, varianceAt } from './noise.js';
import { logLikelihood, type Segment } from './segments.js';

/** A weaker call is not even listed as filtered. */
const LEAST_LISTED_SHARE = 0.6;
/** Neighbouring targets stray together, by the sample's own noise and by at least this much. */
const SHARED_VARIATION = 0.04;
const SHARED_NOISE_SHARE = 0.7;
/** Standard errors between a ratio and the nearest whole number of copies, from which it is mosaic. */
const MOSAIC_DEVIATIONS = 3;
/** One lost copy must lie this many deviations away, for about nine in ten to be called. */
const VISIBLE_DEVIATIONS = 4.5;

export interface DepthCall {
  /** Places among the targets, both included. */
  first: number;
  last: number;
  /** The nearest whole number other than the one that the sample's sex has. */
  copies: number;
  usualCopies: number;
  /** Of the reads to the expected. */
  ratio: number;
  /** The share of cells that have it, where that is clearly not all. */
  mosaicLevel: number | null;
  /** The natural logarithm of the odds of the reads with the event against without. */
  evidence: number;
}

export function verdictOf({ isNoisy, references }: FittedSample): CopyNumberVerdict {
  if (references.length < FEWEST_REFERENCES) return 'too_few_references';
  return isNoisy ? 'noisy' : 'called';
}

/** What a call needs to pass. The more targets, the more chances of a false one. */
export const evidenceNeeded = (targets: number): number => Math.max(4, 0.9 * Math.log(targets) - 1);

const varianceOf = ({ noise, expected, targetScales }: FittedSample, target: number) =>
  Math.max(1, varianceAt(noise, expected[target]!) * targetScales[target]!);

/** The standard deviation of a target's ratio, with no event. Null where no read is expected. */
export function spreadOf(sample: FittedSample, target: number): number | null {
  const count = sample.expected[target]!;
  return count > 0 ? Math.sqrt(varianceOf(sample, target) / count) : null;
}

export function wouldShowLoss(sample: FittedSample, target: number): boolean {
  const count = sample.expected[target]!;
  const left = sample.ploidy[target] === 2 ? count / 2 : 0;
  return rootOf(count) - rootOf(left) >= VISIBLE_DEVIATIONS * Math.sqrt(varianceOf(sample, target));
}

/** With the variance that it would have were the targets independent. */
function pooledRatio(sample: FittedSample, first: number, last: number): { ratio: number; variance: number } {
  let weights = 0;
  let sum = 0;
  for (let target = first; target <= last; target++) {
    const variance = varianceOf(sample, target);
    weights += sample.expected[target]! / variance;
    if (sample.expected[target]! > 0) sum += sample.counts[target]! / variance;
  }
  return { ratio: weights > 0 ? sum / weights : 1, variance: 1 / weights };
}

/** A long event comes in pieces where a few of its targets are shallow. What lies between them decides. */
function joined(targets: CountedTarget[], sample: FittedSample): Segment[] {
  const segments: Segment[] = [];
  const isAlike = (a: Segment, b: Segment) => {
    const isMosaic = (ratio: number) => Math.abs(ratio - 1) < 0.25;
    const isOneLevel =
      a.ratio === b.ratio || ((isMosaic(a.ratio) || isMosaic(b.ratio)) && Math.min(a.ratio, b.ratio) >= 0.5);
    if (!isOneLevel || a.ratio < 1 !== b.ratio < 1 || targets[a.last]!.chrom !== targets[b.first]!.chrom)
      return false;
    const between = b.first - a.last - 1;
    if (between > a.last - a.first + b.last - b.first) return false;
    const { ratio } = pooledRatio(sample, a.last + 1, b.first - 1);
    return between === 0 || Math.abs(ratio - a.ratio) < Math.abs(ratio - 1);
  };
  for (const segment of sample.segments) {
    const before = segments.at(-1);
    if (!before || !isAlike(before, segment)) segments.push({ ...segment });
    else {
      if (segment.last - segment.first > before.last - before.first) before.ratio = segment.ratio;
      before.last = segment.last;
    }
  }
  return segments;
}

function judge(sample: FittedSample, { first, last, ratio: stateRatio }: Segment): DepthCall {
  const size = last - first + 1;
  const { ratio, variance } = pooledRatio(sample, first, last);
  // What neighbours share averages out only over many genes.
  const shared =
    ((SHARED_NOISE_SHARE * sample.noise.relative + SHARED_VARIATION ** 2) * (1 - 1 / size)) /
    Math.max(1, size / 50);
  let evidence = 0;
  for (let target = first; target <= last; target++)
    evidence += logLikelihood(sample, target, stateRatio) - logLikelihood(sample, target, 1);

  const usualCopies = sample.ploidy.subarray(first, last + 1).find((copies) => copies > 0) ?? 2;
  const change = Math.max(1, Math.round(Math.abs(ratio - 1) * usualCopies));
  const level = Math.abs(ratio - 1) * usualCopies;
  const isMosaic = 1 - level > MOSAIC_DEVIATIONS * usualCopies * Math.sqrt(variance + shared);
  return {
    first,
    last,
    copies: Math.max(0, usualCopies + (stateRatio < 1 ? -change : change)),
    usualCopies,
    ratio,
    mosaicLevel: isMosaic ? level : null,
    evidence: evidence / (1 + shared / variance),
  };
}

/** In the genome's order. Those under `evidenceNeeded` are to be filtered. */
export function callSample(targets: CountedTarget[], sample: FittedSample): DepthCall[] {
  if (verdictOf(sample) !== 'called') return [];
  return joined(targets, sample)
    .map((segment) => judge(sample, segment))
    .filter(({ evidence }) => evidence >= LEAST_LISTED_SHARE * evidenceNeeded(targets.length));
}
