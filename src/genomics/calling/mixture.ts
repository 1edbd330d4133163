import { withoutEdits, type Edit } from './edits.js';
import { addNeighbours, carries, noveltyPhred, type Explanation } from './explanation.js';
import type { Haplotype, HaplotypePool } from './haplotypes.js';
import { sumPhreds, toPhred } from './statistics.js';

/**
 * What a change at a fraction of its own costs beyond an inherited one: it is rarer, and the fraction is one
 * more number fitted to the same reads. With an SNV's prior, the odds start at 1 in 20,000.
 */
export const SUBCLONAL_PHRED = 10;
/** A haplotype that falls short by less than this is still reported, with its low quality. */
const DOUBT_PHRED = 10;
/** The cost of a haplotype that only combines known edits anew. */
const RECOMBINATION_PHRED = 30;
const MAX_COMPONENTS = 12;
/** Only so many of the haplotypes that look most promising at a quick fit get a full one. */
const SHORTLIST = 5;
const QUICK_ITERATIONS = 5;
const MAX_ITERATIONS = 40;
const SETTLED_CHANGE = 1e-4;

interface Fit {
  /** Of the reads under the best fractions; lower is better. */
  phred: number;
  fractions: number[];
  /** Each molecule's likelihood under them. */
  mixed: Float64Array;
}

/** Expectation-maximisation of the haplotypes' fractions. */
function fitFractions(likelihoods: readonly Float64Array[]): Fit {
  const fragments = likelihoods[0]!.length;
  let fractions = likelihoods.map(() => 1 / likelihoods.length);
  const mixed = new Float64Array(fragments);
  const mix = () => {
    mixed.fill(0);
    likelihoods.forEach((each, index) => {
      const fraction = fractions[index]!;
      for (let at = 0; at < fragments; at++) mixed[at]! += fraction * each[at]!;
    });
  };
  mix();
  for (
    let iteration = 0, change = 1;
    iteration < MAX_ITERATIONS && change > SETTLED_CHANGE && fragments > 0;
    iteration++
  ) {
    const updated = likelihoods.map((each, index) => {
      let sum = 0;
      for (let at = 0; at < fragments; at++) sum += each[at]! / mixed[at]!;
      return (fractions[index]! * sum) / fragments;
    });
    change = Math.max(...updated.map((fraction, index) => Math.abs(fraction - fractions[index]!)));
    fractions = updated;
    mix();
  }
  return { phred: mixed.reduce((sum, chance) => sum + toPhred(chance), 0), fractions, mixed };
}

/** About how much better the reads are explained once a haplotype joins a mixture whose proportions stay fixed. */
function quickGain(added: Float64Array, mixed: Float64Array): number {
  let fraction = 0.1;
  for (let iteration = 0; iteration < QUICK_ITERATIONS; iteration++) {
    let sum = 0;
    for (let at = 0; at < added.length; at++)
      sum += added[at]! / (fraction * added[at]! + (1 - fraction) * mixed[at]!);
    fraction *= sum / added.length;
  }
  return added.reduce(
    (gain, chance, at) => gain - toPhred(1 - fraction + (fraction * chance) / mixed[at]!),
    0,
  );
}

/** Weighs sets of haplotypes. It must be made anew when the pool has grown, as likelihoods are relative. */
function scales(pool: HaplotypePool) {
  const likelihoods = new Map(pool.haplotypes.map((haplotype) => [haplotype, pool.likelihoods(haplotype)]));
  const fit = (set: readonly Haplotype[]) =>
    fitFractions(set.map((haplotype) => likelihoods.get(haplotype)!));
  const prior = (set: readonly Haplotype[], allowance: number) =>
    set.reduce((sum, haplotype, index) => {
      if (haplotype.edits.length === 0) return sum;
      return (
        sum +
        (noveltyPhred(haplotype, set.slice(0, index), SUBCLONAL_PHRED - allowance) || RECOMBINATION_PHRED)
      );
    }, 0);
  return {
    likelihoods,
    fit,
    prior,
    phred: (set: readonly Haplotype[], allowance = 0) => fit(set).phred + prior(set, allowance),
  };
}

/** The best set that is one haplotype larger or smaller, or null if none is better. The reference always stays. */
function improve(pool: HaplotypePool, set: Haplotype[]): Haplotype[] | null {
  const { likelihoods, fit, prior, phred } = scales(pool);
  const { mixed } = fit(set);
  const smaller = set.slice(1).map((dropped) => set.filter((haplotype) => haplotype !== dropped));
  const larger = pool.haplotypes
    .filter((added) => !set.includes(added) && mixed.length > 0)
    .map((added) => ({
      added,
      promise: quickGain(likelihoods.get(added)!, mixed) - prior([...set, added], DOUBT_PHRED),
    }))
    .sort((a, b) => b.promise - a.promise)
    .slice(0, SHORTLIST)
    .map(({ added }) => [...set, added]);
  let best: { set: Haplotype[] | null; phred: number } = { set: null, phred: phred(set, DOUBT_PHRED) };
  for (const other of set.length < MAX_COMPONENTS ? [...smaller, ...larger] : smaller) {
    const otherPhred = phred(other, DOUBT_PHRED);
    if (otherPhred < best.phred) best = { set: other, phred: otherPhred };
  }
  return best.set;
}

/** Finds the fewest haplotypes, at any fractions, that account for the reads. The commonest comes first. */
export function explainAsMixture(pool: HaplotypePool): Explanation {
  let set = [pool.get([])];
  for (let round = 0; round < 2 * MAX_COMPONENTS; round++) {
    const better = improve(pool, set);
    if (!better) break;
    addNeighbours(pool, (set = better));
  }
  const { fractions } = scales(pool).fit(set);
  return {
    haplotypes: set.toSorted((a, b) => fractions[set.indexOf(b)]! - fractions[set.indexOf(a)]!),
    quality(edits: readonly Edit[]) {
      const stripped = set.map((each) =>
        carries(each, edits) ? pool.get(withoutEdits(each.edits, edits)) : each,
      );
      const { phred } = scales(pool);
      const present = phred(set);
      const absent = phred([...new Set(stripped)]);
      return absent - sumPhreds([present, absent]);
    },
  };
}
