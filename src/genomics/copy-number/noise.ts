// How far a count may stray from what is expected. It is judged on the scale of 2√count, where Poisson's variance is 1.

const DEGREES_OF_FREEDOM = 10;
/** One reference's own small event, at four deviations or more, must not make a target look hopeless. */
const MAX_SQUARE = 16;
/** A target is taken for a usual one as firmly as this many references would say so. */
const PRIOR_SAMPLES = 4;

/** Anscombe's offset keeps the variance even down to a few fragments. */
export const rootOf = (count: number): number => 2 * Math.sqrt(count + 0.375);

/** A sample's variance at an expected count is `counting + relative × count`. */
export interface SampleNoise {
  counting: number;
  /** The square of the coefficient of variation that more reads would not remove. */
  relative: number;
}

export const varianceAt = ({ counting, relative }: SampleNoise, expected: number): number =>
  counting + relative * expected;

/** The logarithm of Student's density, but for a constant. Real counts stray far more often than a normal curve allows. */
export function logDensity(deviation: number, variance: number): number {
  return (
    -0.5 * Math.log(variance) -
    ((DEGREES_OF_FREEDOM + 1) / 2) * Math.log1p((deviation * deviation) / (DEGREES_OF_FREEDOM * variance))
  );
}

const COUNTING_STEPS = [1, 1.2, 1.5, 2, 3];
/** Coefficients of variation from 1% to about 100%. */
const RELATIVE_STEPS = Array.from({ length: 26 }, (_, step) => (0.01 * 1.2 ** step) ** 2);

export interface Residual {
  deviation: number;
  expected: number;
  /** How much noisier than usual the target is. */
  targetScale: number;
}

/** The likeliest of a grid. The likelihood has one peak along each line of it. */
export function fitSampleNoise(residuals: Residual[]): SampleNoise {
  let best = { noise: { counting: 1, relative: RELATIVE_STEPS.at(-1)! }, likelihood: -Infinity };
  for (const counting of COUNTING_STEPS) {
    let previous = -Infinity;
    for (const relative of RELATIVE_STEPS) {
      const noise = { counting, relative };
      let likelihood = 0;
      for (const { deviation, expected, targetScale } of residuals)
        likelihood += logDensity(deviation, varianceAt(noise, expected) * targetScale);
      if (likelihood <= previous) break;
      if (likelihood > best.likelihood) best = { noise, likelihood };
      previous = likelihood;
    }
  }
  return best.noise;
}

/** How much noisier than usual each target is, by the samples other than the one that is judged. */
export class TargetNoise {
  private readonly sums: Float32Array;
  private readonly counts: Uint16Array;

  constructor(targets: number) {
    this.sums = new Float32Array(targets);
    this.counts = new Uint16Array(targets);
  }

  /** Each is a squared deviation over the sample's usual variance, or NaN where the sample says nothing. */
  add(squares: Float32Array): void {
    squares.forEach((square, target) => {
      if (Number.isNaN(square)) return;
      this.sums[target]! += Math.min(square, MAX_SQUARE);
      this.counts[target]!++;
    });
  }

  /** `own` is what the sample added, if it did. A few references are not taken at their word. */
  scales(own: Float32Array | undefined): Float32Array {
    return this.sums.map((sum, target) => {
      const square = own?.[target] ?? NaN;
      const isOwn = !Number.isNaN(square);
      const others = this.counts[target]! - Number(isOwn);
      return (PRIOR_SAMPLES + sum - (isOwn ? Math.min(square, MAX_SQUARE) : 0)) / (PRIOR_SAMPLES + others);
    });
  }
}
