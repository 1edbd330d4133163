// A first guess at each count: the sample's depth, times the target's share of it, times the copies that its sex has.
import { median, thinned, type Cohort, type CountedSample } from './cohort.js';

/** Fewer fragments than this say little of a sample's depth. */
const USEFUL_COUNT = 10;
/** Thousands of targets give a sample's few parameters as well as all would. */
const MOST_FITTED_TARGETS = 4000;

export interface Baseline {
  /** Each sample's depth, relative to the cohort's. */
  depths: number[];
  /** Each target's count in two copies at the cohort's depth. */
  typical: Float32Array;
  /** For each sample, the copies of each target that it should have. */
  ploidies: Uint8Array[];
  /** The autosomal targets that a sample's parameters are fitted on. */
  fitted: number[];
}

function typicalCounts({ targets, samples }: Cohort, depths: number[], ploidies: Uint8Array[]): Float32Array {
  const values = new Float32Array(samples.length);
  return Float32Array.from(targets, (_, target) => {
    let count = 0;
    samples.forEach(({ counts }, sample) => {
      const copies = ploidies[sample]![target]!;
      if (copies > 0 && depths[sample]! > 0)
        values[count++] = (2 * counts[target]!) / copies / depths[sample]!;
    });
    return median(values.subarray(0, count));
  });
}

/** Y tells where the panel has it. Otherwise a man has half the X of the cohort's deepest, and men alone pass for women. */
function areMale({ targets, samples }: Cohort, depths: number[]): boolean[] {
  const levelsOn = (chromosome: 'X' | 'Y') => {
    const places = targets.flatMap(({ inheritedAs }, target) => (inheritedAs === chromosome ? target : []));
    return samples.map(
      ({ counts }, sample) => median(Float32Array.from(places, (at) => counts[at]!)) / (depths[sample] || 1),
    );
  };
  const onX = levelsOn('X');
  const onY = levelsOn('Y');
  const high = (levels: number[]) => levels.toSorted((a, b) => b - a)[Math.floor(levels.length / 10)] ?? 0;
  const isMale = (sample: number) =>
    high(onY) >= USEFUL_COUNT ? onY[sample]! > high(onY) / 4 : onX[sample]! < 0.72 * high(onX);
  return samples.map(({ sex }, sample) => (sex === 'unknown' ? isMale(sample) : sex === 'male'));
}

export function baselineOf(cohort: Cohort): Baseline {
  const { targets, samples } = cohort;
  const autosomal = targets.flatMap(({ inheritedAs }, target) => (inheritedAs === 'autosome' ? target : []));
  // A panel of one X-linked gene can only be compared with itself.
  const scaled = autosomal.length > 0 ? autosomal : [...targets.keys()];
  const totalOf = ({ counts }: CountedSample) => scaled.reduce((sum, target) => sum + counts[target]!, 0);
  const usualTotal = median(Float32Array.from(samples, totalOf)) || 1;
  const byTotal = samples.map((sample) => totalOf(sample) / usualTotal);

  const ofWoman = Uint8Array.from(targets, ({ inheritedAs }) => (inheritedAs === 'Y' ? 0 : 2));
  const ofMan = Uint8Array.from(targets, ({ inheritedAs }) => (inheritedAs === 'autosome' ? 2 : 1));
  const ploidies = areMale(cohort, byTotal).map((isMale) => (isMale ? ofMan : ofWoman));

  const rough = typicalCounts(cohort, byTotal, ploidies);
  const fitted = thinned(
    scaled.filter((target) => rough[target]! >= USEFUL_COUNT),
    MOST_FITTED_TARGETS,
  );
  // By the median, which an event does not move as it does the total.
  const depths = samples.map(({ counts }, sample) =>
    median(Float32Array.from(fitted, (at) => (2 * counts[at]!) / (ploidies[sample]![at]! || 2) / rough[at]!)),
  );
  return { depths, typical: typicalCounts(cohort, depths, ploidies), ploidies, fitted };
}
