// A sample's expected counts: the blend of its references that best matches it away from its own events.
// A batch, a capture or an amplification that it shares with some of them is thus matched without being named.
import type { Baseline } from './baseline.js';
import type { CountedTarget } from './cohort.js';
import { fitRidge } from './ridge.js';

/** A covariate is expected to bend the depth by about 3% for each of its standard deviations. */
const COVARIATE_PENALTY = 1000;

/** What is known of a target apart from any sample, and may bend one sample's depth. Each has mean 0. */
export function covariatesOf(targets: CountedTarget[], { typical, fitted }: Baseline): Float32Array[] {
  const standardised = (valueOf: (target: CountedTarget, at: number) => number) => {
    const values = Float32Array.from(targets, valueOf);
    const mean = fitted.reduce((sum, at) => sum + values[at]!, 0) / fitted.length;
    const spread = Math.sqrt(fitted.reduce((sum, at) => sum + (values[at]! - mean) ** 2, 0) / fitted.length);
    // No fit is trusted far outside what it has seen.
    return spread > 1e-4
      ? [values.map((value) => Math.max(-3.5, Math.min(3.5, (value - mean) / spread)))]
      : [];
  };
  return [
    ...standardised(({ gc }) => gc ?? 0.5),
    ...standardised(({ gc }) => ((gc ?? 0.5) - 0.5) ** 2),
    ...standardised(({ start, end }) => Math.log(end - start + 100)),
    ...standardised(({ start, end }, at) => Math.log((typical[at]! + 1) / (end - start + 100))),
  ];
}

export interface Evidence {
  /** Logarithms of depth over the baseline: the sample's, and those of its references with their events taken out. */
  own: Float32Array;
  references: Float32Array[];
  covariates: Float32Array[];
  fitted: number[];
  /** The inverse variance of each of `fitted`. Zero for one that may lie in an event. */
  weights: Float64Array;
}

/** The logarithm of the expected depth over the baseline, for every target. */
export function predictLogRatios({ own, references, covariates, fitted, weights }: Evidence): Float32Array {
  const mean = new Float32Array(own.length);
  for (const reference of references)
    for (let at = 0; at < mean.length; at++) mean[at]! += reference[at]! / references.length;

  const width = references.length + covariates.length + 1;
  const predictors = new Float64Array(fitted.length * width);
  fitted.forEach((target, row) => {
    let at = row * width;
    for (const reference of references) predictors[at++] = reference[target]! - mean[target]!;
    for (const covariate of covariates) predictors[at++] = covariate[target]!;
    predictors[at] = 1;
  });
  const responses = Float64Array.from(fitted, (target) => own[target]! - mean[target]!);
  const penalties = [
    ...references.map(() => references.length),
    ...covariates.map(() => COVARIATE_PENALTY),
    1,
  ];
  const { coefficients, heldOutResiduals } = fitRidge({ predictors, width, responses, weights }, penalties);

  const blended = coefficients.subarray(0, references.length).reduce((sum, each) => sum + each, 0);
  const predicted = mean.map((value) => value * (1 - blended) + coefficients[width - 1]!);
  [...references, ...covariates].forEach((values, column) => {
    const coefficient = coefficients[column]!;
    for (let at = 0; at < predicted.length; at++) predicted[at]! += coefficient * values[at]!;
  });
  // On a small panel the blend could otherwise explain part of a one-target event away.
  fitted.forEach((target, row) => (predicted[target] = own[target]! - heldOutResiduals[row]!));
  return predicted;
}
