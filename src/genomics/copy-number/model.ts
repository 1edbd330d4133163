// Fits every sample of a cohort to the others. Each round takes out the events that the one before has found, so that
// carriers of one event neither hide each other nor make its targets look noisy.
import { FEWEST_REFERENCES } from '../../core/analysis/copy-number.js';
import { baselineOf, type Baseline } from './baseline.js';
import { MOST_REFERENCES, thinned, type Cohort } from './cohort.js';
import { fitSampleNoise, rootOf, TargetNoise, varianceAt } from './noise.js';
import { covariatesOf, predictLogRatios } from './predict.js';
import { findSegments, type Profile, type Segment } from './segments.js';

/** Enough for two parameters. */
const NOISE_TARGETS = 1000;
/** In natural logarithms: about 50 to 1. */
const CANDIDATE_EVIDENCE = 4;
/** With this coefficient of variation, one copy more is only two deviations away, however deep the reads. */
const MAX_VARIATION = 0.25;
const ROUNDS = 2;

export interface FittedSample extends Profile {
  ploidy: Uint8Array;
  /** Their places among the cohort's samples. */
  references: number[];
  /** Stretches that may be events. They are judged afterwards. */
  segments: Segment[];
  isNoisy: boolean;
}

/** The ratio that each target is taken to have. */
function ratiosOf({ counts, segments }: FittedSample): Float32Array {
  const ratios = new Float32Array(counts.length).fill(1);
  for (const { first, last, ratio } of segments) ratios.fill(ratio, first, last + 1);
  return ratios;
}

class CohortFit {
  readonly samples: FittedSample[];
  private readonly baseline: Baseline;
  private readonly covariates: Float32Array[];

  constructor(private readonly cohort: Cohort) {
    this.baseline = baselineOf(cohort);
    this.covariates = covariatesOf(cohort.targets, this.baseline);
    const usual = new Float32Array(cohort.targets.length).fill(1);
    this.samples = cohort.samples.map(({ counts }, sample) => ({
      counts,
      ploidy: this.baseline.ploidies[sample]!,
      expected: this.baselineCounts(sample),
      noise: { counting: 1, relative: 0 },
      targetScales: usual,
      references: [],
      segments: [],
      isNoisy: false,
    }));
  }

  /** Measures the noise around the present expectations, and looks for events in it. */
  segment(): void {
    const noiseTargets = thinned(this.baseline.fitted, NOISE_TARGETS);
    const targetNoise = new TargetNoise(this.cohort.targets.length);
    const squares = this.samples.map((sample) => {
      const { counts, expected, targetScales } = sample;
      const ratios = ratiosOf(sample);
      const deviationAt = (at: number) => rootOf(counts[at]!) - rootOf(expected[at]! * ratios[at]!);
      sample.noise = fitSampleNoise(
        noiseTargets.map((at) => ({
          deviation: deviationAt(at),
          expected: expected[at]! * ratios[at]!,
          targetScale: targetScales[at]!,
        })),
      );
      if (sample.isNoisy) return undefined;
      const own = expected.map((count, at) =>
        count > 0 ? deviationAt(at) ** 2 / varianceAt(sample.noise, count * ratios[at]!) : NaN,
      );
      targetNoise.add(own);
      return own;
    });
    this.samples.forEach((sample, at) => {
      sample.targetScales = targetNoise.scales(squares[at]);
      squares[at] = undefined;
      sample.segments = findSegments(this.cohort.targets, sample, CANDIDATE_EVIDENCE);
    });
  }

  /** Predicts each sample anew from the references that are most like it. */
  predict(): void {
    const { fitted } = this.baseline;
    const cleaned = this.samples.map((sample, at) => this.logRatios(at, ratiosOf(sample)));
    this.samples.forEach((sample, at) => {
      sample.references = this.nearestReferences(at, cleaned);
      if (sample.references.length < FEWEST_REFERENCES) return;
      const ratios = ratiosOf(sample);
      const weights = Float64Array.from(fitted, (target) => {
        const count = sample.expected[target]!;
        return ratios[target] === 1
          ? count / (varianceAt(sample.noise, count) * sample.targetScales[target]!)
          : 0;
      });
      const references = sample.references.map((reference) => cleaned[reference]!);
      const predicted = predictLogRatios({
        own: this.logRatios(at),
        references,
        covariates: this.covariates,
        fitted,
        weights,
      });
      sample.expected = this.baselineCounts(at).map((count, target) => count * Math.exp(predicted[target]!));
    });
  }

  /** A sample that strays this far is neither called nor anyone's reference. */
  setNoisyAside(): void {
    this.samples.forEach((sample, at) => {
      sample.isNoisy = this.baseline.depths[at] === 0 || Math.sqrt(sample.noise.relative) > MAX_VARIATION;
    });
  }

  private baselineCounts(sample: number): Float32Array {
    const { typical, depths, ploidies } = this.baseline;
    return typical.map((count, target) => (count * depths[sample]! * ploidies[sample]![target]!) / 2);
  }

  /** With `ratios`, as the sample would be without its events. */
  private logRatios(at: number, ratios?: Float32Array): Float32Array {
    const { counts, expected } = this.samples[at]!;
    return this.baselineCounts(at).map((count, target) => {
      if (count === 0) return 0;
      const ratio = ratios?.[target] ?? 1;
      const restored = ratio < 0.5 ? expected[target]! : counts[target]! / ratio;
      return Math.log((restored + 0.5) / (count + 0.5));
    });
  }

  private nearestReferences(own: number, logRatios: Float32Array[]): number[] {
    const { family } = this.cohort.samples[own]!;
    const usable = this.cohort.samples.flatMap((other, at) => {
      const isKin = at === own || (family !== undefined && other.family === family);
      return isKin || this.samples[at]!.isNoisy ? [] : at;
    });
    if (usable.length <= MOST_REFERENCES) return usable;
    const distanceTo = (other: number) =>
      this.baseline.fitted.reduce(
        (sum, target) => sum + Math.abs(logRatios[own]![target]! - logRatios[other]![target]!),
        0,
      );
    const ranked = usable
      .map((other) => ({ other, distance: distanceTo(other) }))
      .sort((a, b) => a.distance - b.distance);
    return ranked.slice(0, MOST_REFERENCES).map(({ other }) => other);
  }
}

export function fitCohort(cohort: Cohort): FittedSample[] {
  const fit = new CohortFit(cohort);
  for (let round = 0; round < ROUNDS; round++) {
    fit.segment();
    if (round > 0) fit.setNoisyAside();
    fit.predict();
  }
  fit.segment();
  return fit.samples;
}
