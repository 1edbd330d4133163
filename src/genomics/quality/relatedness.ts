import type { Relation, SamplePair } from '../../core/analysis/relations.js';
import { firstAbove } from '../intervals.js';
import { rounded } from './figures.js';
import type { Fingerprint } from './fingerprint.js';
import { LOCUS_BASES } from './sex.js';

/** A sample's genotypes as one bit for each SNV that any of the compared samples has. */
interface GenotypeBits extends Omit<Fingerprint, 'contigs'> {
  known: Uint32Array;
  het: Uint32Array;
  hom: Uint32Array;
}

interface Sites {
  /** Contig → its 0-based positions in order, and the number of the first of them among all sites. */
  contigs: Map<string, { positions: number[]; first: number }>;
  /** The locus of each site, numbered in order. */
  loci: number[];
}

/** Under these, chance agreement is too likely: about 1 in 3 for each locus. */
const MIN_LOCI = { same: 15, related: 100 };
const MIN_SITES = 10;
/** Genotype errors, and alleles that a tumour has lost, leave one person's samples at least this alike. */
const SAME_CONCORDANCE = 0.9;
const MIN_DISCORDANT_SITES = 5;
/** Of a person's homozygous sites, those that genotype errors may spoil in their tumour. */
const MAX_BROKEN_SHARE = 0.05;
/** A sibling keeps so many, but for that share, less than once in a hundred times. */
const SURE_HOMOZYGOUS_SITES = 40;
const MIN_GAINED_TWICE = 3;
/** Relatedness: half way between the expected 0.5, 0.25 and 0.125, on a log scale, as in KING. */
const FIRST_DEGREE = 0.354;
const SECOND_DEGREE = 0.177;
/** Opposite homozygotes per heterozygous site: none in parent and child, about 0.04 in siblings. */
const PARENT_IBS0 = 0.012;

function numberSites(seen: Map<string, Set<number>>): Sites {
  const sites: Sites = { contigs: new Map(), loci: [] };
  let locus = 0;
  for (const [chrom, unordered] of seen) {
    const positions = [...unordered].sort((a, b) => a - b);
    sites.contigs.set(chrom, { positions, first: sites.loci.length });
    let locusStart = -Infinity;
    for (const position of positions) {
      if (position - locusStart >= LOCUS_BASES) {
        locus = locus + 1;
        locusStart = position;
      }
      sites.loci.push(locus);
    }
  }
  return sites;
}

function toBits({ contigs, ...traits }: Fingerprint, sites: Sites): GenotypeBits {
  const words = () => new Uint32Array(Math.ceil(sites.loci.length / 32));
  const bits = { ...traits, known: words(), het: words(), hom: words() };
  for (const [chrom, { known, het, hom }] of Object.entries(contigs)) {
    const { positions, first } = sites.contigs.get(chrom)!;
    const mark = (into: Uint32Array, start: number, end: number) => {
      for (let at = firstAbove(positions, start - 1); (positions[at] ?? end) < end; at++)
        into[(first + at) >> 5]! |= 1 << ((first + at) & 31);
    };
    for (let at = 0; at < known.length; at += 2) mark(bits.known, known[at]!, known[at + 1]!);
    for (const position of het) mark(bits.het, position, position + 1);
    for (const position of hom) mark(bits.hom, position, position + 1);
  }
  return bits;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Over the sites that are known in both and not reference in both. */
function countPair(a: GenotypeBits, b: GenotypeBits, loci: number[]) {
  const counts = { sites: 0, alike: 0, hets: 0, sharedHets: 0, opposite: 0, loci: 0 };
  let lastLocus = 0;
  for (let word = 0; word < a.known.length; word++) {
    const known = a.known[word]! & b.known[word]!;
    const hetA = a.het[word]! & known;
    const homA = a.hom[word]! & known;
    const hetB = b.het[word]! & known;
    const homB = b.hom[word]! & known;
    const varied = hetA | homA | hetB | homB;
    if (varied === 0) continue;
    counts.sites += countBits(varied);
    counts.alike += countBits((hetA & hetB) | (homA & homB));
    counts.hets += countBits(hetA) + countBits(hetB);
    counts.sharedHets += countBits(hetA & hetB);
    counts.opposite += countBits((homA ^ homB) & ~(hetA | hetB));
    for (let left = hetA | hetB; left !== 0 && counts.loci < MIN_LOCI.related; left &= left - 1) {
      const locus = loci[32 * word + 31 - Math.clz32(left & -left)]!;
      if (locus !== lastLocus) counts.loci++;
      lastLocus = locus;
    }
  }
  return counts;
}

/** What a tumour has of the other sample's alleles, and beyond them, over the sites that are known in both. */
function countDescent(origin: GenotypeBits, tumour: GenotypeBits) {
  const counts = { homKept: 0, homBroken: 0, hetKept: 0, hetLost: 0, gained: 0, gainedTwice: 0 };
  for (let word = 0; word < origin.known.length; word++) {
    const known = origin.known[word]! & tumour.known[word]!;
    const carried = (tumour.het[word]! | tumour.hom[word]!) & known;
    counts.homKept += countBits(origin.hom[word]! & tumour.hom[word]! & known);
    counts.homBroken += countBits(origin.hom[word]! & ~tumour.hom[word]! & known);
    counts.hetKept += countBits(origin.het[word]! & carried);
    counts.hetLost += countBits(origin.het[word]! & known & ~carried);
    const gained = carried & ~(origin.het[word]! | origin.hom[word]!);
    counts.gained += countBits(gained);
    counts.gainedTwice += countBits(gained & tumour.hom[word]!);
  }
  return counts;
}

/**
 * Whatever a tumour loses or mutates, it stays homozygous where its person is; at a fifth or more of such sites even a
 * sibling is not. Undefined where the reads speak against one person.
 */
function descent(origin: GenotypeBits, tumour: GenotypeBits): 'shown' | 'possible' | undefined {
  const { homKept, homBroken, hetKept, hetLost, gained, gainedTwice } = countDescent(origin, tumour);
  const kept = homKept + hetKept;
  if (!tumour.isTumour || homBroken > MAX_BROKEN_SHARE * (homKept + homBroken)) return undefined;
  if (homKept >= SURE_HOMOZYGOUS_SITES) return 'shown';
  // A small panel may hold many mutations, but hardly with many losses beside them, or several on every molecule.
  if (gained > kept && (hetLost >= MIN_DISCORDANT_SITES || gainedTwice >= MIN_GAINED_TWICE)) return undefined;
  return kept >= MIN_SITES && gained <= (1 - SAME_CONCORDANCE) * kept ? 'shown' : 'possible';
}

/** Lost alleles make a tumour unlike its own person's other samples, so they alone prove no mix-up. */
function allowingForLosses(relation: Relation, a: GenotypeBits, b: GenotypeBits, loci: number): Relation {
  if (!(a.isTumour || b.isTumour) || relation === 'same' || relation === 'possibly_same') return relation;
  const ways = [descent(a, b), descent(b, a)];
  if (ways.includes('shown')) return loci >= MIN_LOCI.same ? 'same' : 'possibly_same';
  return ways.includes('possible') ? 'unknown' : relation;
}

function relationOf(counts: ReturnType<typeof countPair>, relatedness: number | null): Relation {
  const { sites, alike, hets, opposite, loci } = counts;
  if (sites < MIN_SITES) return 'unknown';
  if (alike >= SAME_CONCORDANCE * sites) return loci >= MIN_LOCI.same ? 'same' : 'possibly_same';
  if (sites - alike < MIN_DISCORDANT_SITES) return 'unknown';
  if (relatedness === null || loci < MIN_LOCI.related) return 'different';
  if (relatedness >= FIRST_DEGREE) return opposite <= (PARENT_IBS0 * hets) / 2 ? 'parent_child' : 'siblings';
  return relatedness >= SECOND_DEGREE ? 'second_degree' : 'unrelated';
}

/**
 * Gives the function that compares two of the samples. Each fingerprint is loaded twice and never kept, so that a
 * thousand exomes fit in memory.
 */
export async function fingerprintComparer<Sample>(
  samples: readonly Sample[],
  load: (sample: Sample) => Fingerprint | Promise<Fingerprint>,
): Promise<(first: Sample, second: Sample) => SamplePair> {
  const seen = new Map<string, Set<number>>();
  for (const sample of samples)
    for (const [chrom, { het, hom }] of Object.entries((await load(sample)).contigs)) {
      const positions = seen.get(chrom) ?? new Set();
      for (const position of [...het, ...hom]) positions.add(position);
      seen.set(chrom, positions);
    }
  const sites = numberSites(seen);
  const genotypes = new Map<Sample, GenotypeBits>();
  for (const sample of samples) genotypes.set(sample, toBits(await load(sample), sites));

  return (first, second) => {
    const a = genotypes.get(first)!;
    const b = genotypes.get(second)!;
    if (a.assembly !== b.assembly)
      return { relation: 'unknown', sites: 0, concordance: null, relatedness: null, ibs0: 0 };
    const counts = countPair(a, b, sites.loci);
    const canTellKin = a.tellsKin && b.tellsKin;
    // KING's estimator, which needs no allele frequencies.
    const relatedness =
      counts.hets > 0 && canTellKin ? (2 * (counts.sharedHets - 2 * counts.opposite)) / counts.hets : null;
    return {
      relation: allowingForLosses(relationOf(counts, relatedness), a, b, counts.loci),
      sites: counts.sites,
      concordance: counts.sites > 0 ? rounded(counts.alike / counts.sites, 3) : null,
      relatedness: relatedness === null ? null : rounded(relatedness, 3),
      ibs0: counts.opposite,
    };
  };
}
