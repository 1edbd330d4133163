// The likeliest copy number along a sample's targets, by Viterbi's algorithm.
import type { CountedTarget } from './cohort.js';
import { logDensity, rootOf, varianceAt, type SampleNoise } from './noise.js';

/** A sample beside what its references predict. */
export interface Profile {
  counts: Uint32Array;
  /** At the copies that its sex has. Zero where that is none. */
  expected: Float32Array;
  noise: SampleNoise;
  targetScales: Float32Array;
}

/** Targets from `first` to `last`, both included, at `ratio` times the expected depth. */
export interface Segment {
  first: number;
  last: number;
  ratio: number;
}

/** Stray and misplaced reads leave a lost target about this much. */
const NO_COPY = 0.01;
/** The last two stand for an event in some of the cells. */
const RATIOS = [1, NO_COPY, 0.5, 1.5, 2, 0.8, 1.2];
/** Against a loss or a gain of one copy, in natural logarithms. */
const RARITIES = [0, 1, 0, 0, 2, 8, 8];

export function logLikelihood(
  { counts, expected, noise, targetScales }: Profile,
  target: number,
  ratio: number,
): number {
  const count = expected[target]! * ratio;
  const variance = Math.max(1, varianceAt(noise, count) * targetScales[target]!);
  // How many reads stray into a lost target is far less certain than any other depth.
  const stray = ratio === NO_COPY ? 0.01 * expected[target]! : 0;
  return logDensity(rootOf(counts[target]!) - rootOf(count), variance + stray);
}

/** An event goes on to a near target more readily than to a far one. A whole chromosome still holds together. */
const costOfGoingOn = (gapBases: number) => 0.3 + Math.min(3, Math.max(0, gapBases) / 50_000);

/** `entryCost` is the evidence, in natural logarithms, that an event must have. */
export function findSegments(targets: CountedTarget[], profile: Profile, entryCost: number): Segment[] {
  const states = RATIOS.length;
  const cameFrom = new Uint8Array(targets.length * states);
  const scores = RATIOS.map((_, state) => (state === 0 ? 0 : -Infinity));
  const bestState = () => scores.indexOf(Math.max(...scores));
  targets.forEach(({ chrom, start }, target) => {
    const before = targets[target - 1];
    const goingOn = before?.chrom === chrom ? costOfGoingOn(start - before.end) : Infinity;
    const best = bestState();
    const bestScore = scores[best]!;
    for (let state = 0; state < states; state++) {
      const entering = state === 0 ? bestScore : bestScore - entryCost - RARITIES[state]!;
      const staying = state === 0 ? -Infinity : scores[state]! - goingOn;
      cameFrom[target * states + state] = staying >= entering ? state : best;
      scores[state] = Math.max(staying, entering) + logLikelihood(profile, target, RATIOS[state]!);
    }
  });

  const segments: Segment[] = [];
  for (let target = targets.length - 1, state = bestState(); target >= 0; target--) {
    const later = segments.at(-1);
    const ratio = RATIOS[state]!;
    const isSame =
      later?.first === target + 1 &&
      later.ratio === ratio &&
      targets[later.first]!.chrom === targets[target]!.chrom;
    if (isSame) later.first = target;
    else if (state !== 0) segments.push({ first: target, last: target, ratio });
    state = cameFrom[target * states + state]!;
  }
  return segments.reverse();
}
