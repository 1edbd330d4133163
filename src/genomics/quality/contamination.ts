/**
 * Contamination by another person, from reference-allele reads at the sample's homozygous SNVs. A contaminant
 * that makes up a share c of the DNA and has g copies of the reference allele gives c·g/2 of the reads there.
 * g is not known, so the likelihood sums over it; c is where the likelihood is greatest.
 */
import type { MutationType } from '../../core/analysis/kinds.js';
import type { Qc } from '../../core/analysis/qc.js';
import type { SiteCounts } from './allele-counts.js';
import { rounded } from './figures.js';

export type Contamination = Qc['contamination'] & { percent: number | null };

const MIN_SITE_DEPTH = 10;
export const MIN_HOMOZYGOUS_SITES = 10;
/** A site with more of the alternative allele than this is probably homozygous. */
const HOMOZYGOUS_FRACTION = 0.75;
/** An estimate whose interval is wider than this says little. */
const WIDEST_INTERVAL = 0.08;
/** Half of the 95% point of chi-squared with one degree of freedom. */
const INTERVAL_LOG_LIKELIHOOD = 1.92;
/** Steps of 0.1 points up to 10%, then of 0.5 up to 50%. */
const SHARES = Array.from({ length: 181 }, (_, step) =>
  step <= 100 ? step / 1000 : 0.1 + (step - 100) / 200,
);

/** Of the sites where most reads are alternative. The odd ones, such as collapsed repeats, can show any fraction. */
const SITE_KINDS = { homozygous: 0.55, heterozygous: 0.44, odd: 0.01 };
/** How far the true fraction of a heterozygous site strays from a half, through capture and mapping. */
const HETEROZYGOUS_DEVIATION = 0.06;
/** Bases of quality 20 or more turn into one given other base at least this often. */
const LEAST_ERROR_RATE = 0.0002;

/**
 * Without frequencies: how often another person's chromosome has the reference allele where the sample has two
 * of the other. Neutral theory gives a third. Relatives have less; a small panel, which sees few haplotypes, or a
 * person of distant ancestry can have more. The data choose among these.
 */
const SHARING = [
  { referenceFrequency: 0.15, prior: 0.1 },
  { referenceFrequency: 1 / 3, prior: 0.75 },
  { referenceFrequency: 0.6, prior: 0.13 },
  { referenceFrequency: 0.97, prior: 0.02 },
];

const depthOf = ({ refReads, altReads }: SiteCounts) => refReads + altReads;
const altFraction = (site: SiteCounts) => site.altReads / depthOf(site);

function logSumExp(logs: number[]): number {
  const largest = Math.max(...logs);
  return largest + Math.log(logs.reduce((sum, each) => sum + Math.exp(each - largest), 0));
}

/** Stirling's series, good to eight digits from 7 up. */
function logGamma(x: number): number {
  if (x < 7) return logGamma(x + 1) - Math.log(x);
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + 1 / (12 * x) - 1 / (360 * x ** 3);
}

const logBeta = (a: number, b: number) => logGamma(a) + logGamma(b) - logGamma(a + b);

/** The log probability of this sequence of reads, if their fraction is drawn from Beta(shape, shape). */
function logBetaSequence({ refReads, altReads }: SiteCounts, shape: number): number {
  return logBeta(shape + refReads, shape + altReads) - logBeta(shape, shape);
}

/** A contaminant that is homozygous, as at about half of the sites, moves the fraction by half of its share. */
function heterozygousShape(share: number): number {
  const variance = HETEROZYGOUS_DEVIATION ** 2 + share ** 2 / 8;
  return (1 / (4 * variance) - 1) / 2;
}

/** The chances of 0, 1 and 2 reference alleles in the contaminant. */
function contaminantGenotypes({ frequency }: SiteCounts, meanFrequency: number): number[] {
  if (frequency != null) {
    const reference = Math.min(0.99, Math.max(0.01, 1 - frequency));
    return [(1 - reference) ** 2, 2 * reference * (1 - reference), reference ** 2];
  }
  // The frequency differs from site to site as Beta(3m, 3 - 3m): neutral theory's Beta(1, 2) when m is a third.
  const a = 3 * meanFrequency;
  const b = 3 - 3 * meanFrequency;
  return [(b * (b + 1)) / 12, (2 * a * b) / 12, (a * (a + 1)) / 12];
}

/** Sites that show the same are worked out once: at an even depth, thousands share a few hundred counts. */
function groupAlike(sites: SiteCounts[]): Iterable<{ site: SiteCounts; count: number }> {
  const groups = new Map<string, { site: SiteCounts; count: number }>();
  for (const site of sites) {
    const key = `${site.refReads} ${site.altReads} ${site.frequency}`;
    groups.set(key, { site, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return groups.values();
}

/** The log likelihood of each of SHARES. */
function logLikelihoods(sites: SiteCounts[]): number[] {
  const total = (count: (site: SiteCounts) => number) => sites.reduce((sum, site) => sum + count(site), 0);
  // A site with many reads of a third allele has three alleles, not errors.
  const errors = total((site) => (site.otherReads <= 1 + 0.01 * depthOf(site) ? site.otherReads : 0));
  const errorRate = Math.max(LEAST_ERROR_RATE, errors / 2 / total(depthOf));
  const logFractions = SHARES.map((share) =>
    [0, 1, 2].map((copies) => {
      const fraction = errorRate + (1 - 2 * errorRate) * share * (copies / 2);
      return [Math.log(fraction), Math.log(1 - fraction)] as const;
    }),
  );

  const sums = SHARES.map(() => SHARING.map(({ prior }) => Math.log(prior)));
  for (const { site, count } of groupAlike(sites)) {
    const odd = Math.log(SITE_KINDS.odd) + logBetaSequence(site, 1);
    const genotypes = SHARING.map(({ referenceFrequency }) => contaminantGenotypes(site, referenceFrequency));
    logFractions.forEach((byCopies, step) => {
      const heterozygous = logBetaSequence(site, heterozygousShape(SHARES[step]!));
      const notHomozygous = logSumExp([Math.log(SITE_KINDS.heterozygous) + heterozygous, odd]);
      // As odds against its not being homozygous, which keeps the numbers in range at any depth.
      const [none, one, two] = byCopies.map(([ref, alt]) =>
        Math.exp(site.refReads * ref + site.altReads * alt - notHomozygous),
      );
      genotypes.forEach((chance, sharing) => {
        const odds = SITE_KINDS.homozygous * (chance[0]! * none! + chance[1]! * one! + chance[2]! * two!);
        sums[step]![sharing]! += count * (notHomozygous + Math.log1p(odds));
      });
    });
  }
  return sums.map(logSumExp);
}

/** Where a tumour has lost one allele, heterozygous sites look like contaminated homozygous ones. */
function amongBalancedSites(sites: SiteCounts[]): SiteCounts[] {
  const isBalanced = (site: SiteCounts) => Math.abs(altFraction(site) - 0.5) <= 0.1;
  return sites.filter(({ chrom }, index) => {
    const neighbours = sites.slice(Math.max(0, index - 4), index + 5).filter((site) => site.chrom === chrom);
    return neighbours.filter(isBalanced).length >= 2;
  });
}

const countHomozygous = (sites: SiteCounts[]) =>
  sites.filter((site) => altFraction(site) > HOMOZYGOUS_FRACTION).length;

/** `counted` is the sample's autosomal SNVs in the genome's order. */
export function estimateContamination(counted: readonly SiteCounts[], type: MutationType): Contamination {
  const deep = counted.filter((site) => depthOf(site) >= MIN_SITE_DEPTH);
  const usable = (type === 'somat' ? amongBalancedSites(deep) : deep).filter(
    (site) => altFraction(site) >= 0.5,
  );
  const sites = countHomozygous(usable);
  const unknown = (reason: Contamination['reason']) => ({ percent: null, interval: null, sites, reason });
  if (sites < MIN_HOMOZYGOUS_SITES)
    return unknown(countHomozygous(deep) < MIN_HOMOZYGOUS_SITES ? 'few_sites' : 'tumour_imbalance');

  const likelihoods = logLikelihoods(usable);
  const greatest = Math.max(...likelihoods);
  const share = SHARES[likelihoods.indexOf(greatest)]!;
  const plausible = SHARES.filter((_, step) => likelihoods[step]! >= greatest - INTERVAL_LOG_LIKELIHOOD);
  const low = plausible[0]!;
  const high = plausible.at(-1)!;
  // A wide interval that is clear of zero still shows contamination, and must not be hidden.
  if (high - low > WIDEST_INTERVAL && low < 0.02) return unknown('low_depth');
  return {
    percent: rounded(100 * share, 1),
    interval: [rounded(100 * low, 1), rounded(100 * high, 1)],
    sites,
    reason: null,
  };
}
