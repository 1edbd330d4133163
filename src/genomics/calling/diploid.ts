import type { Edit } from './edits.js';
import { addNeighbours, carries, noveltyPhred, type Explanation } from './explanation.js';
import type { Haplotype, HaplotypePool } from './haplotypes.js';
import { sumPhreds, toPhred } from './statistics.js';

interface Genotype {
  pair: [Haplotype, Haplotype];
  /** Likelihood and prior together; lower is better. */
  phred: number;
}

const MAX_ROUNDS = 6;
/** Over a genome, a variant is homozygous about half as often as it is heterozygous. */
const HOMOZYGOUS_PHRED = 3;

/** Each molecule comes from either haplotype. `readYield` is the two haplotypes' together. */
function pairPhred(first: Float64Array, second: Float64Array, readYield: number): number {
  let phred = 0;
  let product = 1;
  for (let at = 0; at < first.length; at++) {
    product *= (first[at]! + second[at]!) / readYield;
    if (product > 1e-250 && product < 1e250) continue;
    phred += toPhred(product);
    product = 1;
  }
  return phred + toPhred(product);
}

function weighGenotypes(pool: HaplotypePool): Genotype[] {
  const { haplotypes } = pool;
  const likelihoods = haplotypes.map((haplotype) => pool.likelihoods(haplotype));
  return haplotypes.flatMap((first, i) =>
    haplotypes.slice(0, i + 1).map((second, j): Genotype => {
      const zygosity = i === j && first.edits.length > 0 ? HOMOZYGOUS_PHRED : 0;
      const prior = noveltyPhred(first, []) + noveltyPhred(second, [first]) + zygosity;
      const readYield = pool.readYield(first) + pool.readYield(second);
      return { pair: [first, second], phred: prior + pairPhred(likelihoods[i]!, likelihoods[j]!, readYield) };
    }),
  );
}

/** Finds the likeliest pair of haplotypes, changing one edit at a time for as long as that gives a better one. */
export function explainAsDiploid(pool: HaplotypePool): Explanation {
  let genotypes: Genotype[];
  let best: Genotype;
  for (let round = 1; ; round++) {
    genotypes = weighGenotypes(pool);
    best = genotypes.reduce((a, b) => (b.phred < a.phred ? b : a));
    if (round === MAX_ROUNDS || !addNeighbours(pool, best.pair)) break;
  }
  const total = sumPhreds(genotypes.map(({ phred }) => phred));
  const chanceOfCopies = (edits: readonly Edit[], copies: number) => {
    const matching = genotypes.filter(
      ({ pair }) => pair.filter((each) => carries(each, edits)).length === copies,
    );
    return sumPhreds(matching.map(({ phred }) => phred)) - total;
  };
  return {
    haplotypes: best.pair,
    quality: (edits) => chanceOfCopies(edits, 0),
    heterozygousQuality: (edits) => chanceOfCopies(edits, 2),
  };
}
