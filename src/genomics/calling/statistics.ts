export const toPhred = (probability: number): number => -10 * Math.log10(probability);
export const fromPhred = (phred: number): number => 10 ** (-phred / 10);

/** The phred value of the sum of probabilities that are given as phred values; Infinity for none. */
export function sumPhreds(phreds: readonly number[]): number {
  const least = phreds.reduce((a, b) => Math.min(a, b), Infinity);
  if (least === Infinity) return least;
  return least + toPhred(phreds.reduce((sum, phred) => sum + fromPhred(phred - least), 0));
}

const logFactorials = [0];

function logChoose(n: number, k: number): number {
  while (logFactorials.length <= n)
    logFactorials.push(logFactorials.at(-1)! + Math.log(logFactorials.length));
  return logFactorials[n]! - logFactorials[k]! - logFactorials[n - k]!;
}

/** The chance of at most `successes` in `trials`. `rate` lies strictly between 0 and 1. */
export function binomialAtMost(successes: number, trials: number, rate: number): number {
  let sum = 0;
  for (let k = 0; k <= Math.min(successes, trials); k++)
    sum += Math.exp(logChoose(trials, k) + k * Math.log(rate) + (trials - k) * Math.log1p(-rate));
  return Math.min(1, sum);
}

/** Fisher's exact test, two-sided, that two groups part between two classes in the same proportion. */
export function fisherExact([a, b]: readonly [number, number], [c, d]: readonly [number, number]): number {
  const logChance = (k: number) =>
    logChoose(a + b, k) + logChoose(c + d, a + c - k) - logChoose(a + b + c + d, a + c);
  const observed = logChance(a) + 1e-9;
  let sum = 0;
  for (let k = Math.max(0, a - d); k <= Math.min(a + b, a + c); k++)
    if (logChance(k) <= observed) sum += Math.exp(logChance(k));
  return Math.min(1, sum);
}

/** NaN for no values. */
export function median(values: readonly number[]): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? NaN;
}
