// An allele's background, from other people's reads, and whether it accounts for a call.
import { FEWEST_NORMALS, FEWEST_TUMOURS } from '../../core/analysis/biomarkers.js';
import { binomialAtMost } from '../calling/statistics.js';
import type { AlleleCount } from './profile.js';

/** A person with fewer molecules at the place says nothing of it. */
const LEAST_DEPTH = 20;
/** From this fraction an allele is inherited or a mutation, however many people have it. */
const CARRIED_FRACTION = 0.2;
/** Noise is alike in everyone. A fraction this many times above the others', or below, is that person's own. */
const OUTLYING_FACTOR = 3;
const SIGNIFICANCE = 0.001;
/** Libraries differ in their noise by at least this share of it. */
const LEAST_VARIATION = 0.3;

/** What sets noise apart from a mutation that recurs, when there are only tumours to learn from. */
const IN_TUMOURS = { leastShareSeen: 0.8, highestLevel: 0.05, mostVariation: 0.4 };

export interface Background {
  /** The pooled fraction of those who do not carry it. */
  level: number;
  /** Of them, how many have a read with it. */
  seenIn: number;
  people: number;
  /** How far a further sample's noise may be from the level, as a share of it. */
  variation: number;
  /** Whether it behaves as noise does, and on whose word. */
  noiseIn: 'normals' | 'tumours' | null;
}

const fractionOf = ({ reads, depth }: AlleleCount) => reads / depth;
const total = (counts: AlleleCount[], field: keyof AlleleCount) =>
  counts.reduce((sum, count) => sum + count[field], 0);

function withoutCarriers(counts: AlleleCount[]): AlleleCount[] {
  const low = counts.filter((count) => fractionOf(count) < CARRIED_FRACTION);
  const lowerHalf = low.toSorted((a, b) => fractionOf(a) - fractionOf(b)).slice(0, (low.length >> 1) + 1);
  const ceiling = (OUTLYING_FACTOR * (total(lowerHalf, 'reads') + 1)) / total(lowerHalf, 'depth');
  return low.filter(
    ({ reads, depth }) => ceiling >= 1 || binomialAtMost(reads - 1, depth, ceiling) < 1 - SIGNIFICANCE,
  );
}

/** Between people, beyond what counting gives, as a share of the level. */
function variationOf(counts: AlleleCount[], level: number): number {
  const excess = counts.reduce(
    (sum, count) => sum + (fractionOf(count) - level) ** 2 - level / count.depth,
    0,
  );
  return level > 0 ? Math.sqrt(Math.max(0, excess / (counts.length - 1))) / level : 0;
}

function backgroundIn(counts: AlleleCount[], pool: 'normals' | 'tumours'): Background | null {
  const read = counts.filter(({ depth }) => depth >= LEAST_DEPTH);
  const others = withoutCarriers(read);
  if (others.length < (pool === 'normals' ? FEWEST_NORMALS : FEWEST_TUMOURS)) return null;
  const reads = total(others, 'reads');
  const level = reads / total(others, 'depth');
  const seenIn = others.filter((count) => count.reads > 0).length;
  const variation = variationOf(others, level);
  const lacksIt = (count: AlleleCount) =>
    binomialAtMost(count.reads, count.depth, level / OUTLYING_FACTOR) < 10 * SIGNIFICANCE;
  const isNoise =
    pool === 'normals'
      ? 2 * seenIn > others.length
      : seenIn >= IN_TUMOURS.leastShareSeen * read.length &&
        level <= IN_TUMOURS.highestLevel &&
        variation <= IN_TUMOURS.mostVariation &&
        !others.some(lacksIt);
  return {
    level,
    seenIn,
    people: others.length,
    variation: Math.hypot(Math.min(1, Math.max(LEAST_VARIATION, variation)), Math.sqrt(1 / (reads + 1))),
    noiseIn: isNoise ? pool : null,
  };
}

/**
 * Null where too few people were read. Enough normals decide alone, since they have no tumour's mutations. With
 * fewer, one that lacks the allele still shows that it is the tumours' own.
 */
export function backgroundOf(normals: AlleleCount[], tumours: AlleleCount[]): Background | null {
  const ofNormals = backgroundIn(normals, 'normals');
  if (ofNormals) return ofNormals;
  const ofTumours = backgroundIn(tumours, 'tumours');
  if (!ofTumours?.noiseIn || normals.length === 0) return ofTumours;
  const chance = binomialAtMost(total(normals, 'reads'), total(normals, 'depth'), ofTumours.level / 2);
  return chance < 50 * SIGNIFICANCE ? { ...ofTumours, noiseIn: null } : ofTumours;
}

/** The chance of this many reads or more, where the rate is itself spread as a gamma distribution. */
function chanceOfAtLeast(reads: number, mean: number, variation: number): number {
  const shape = variation ** -2;
  let logChance = -shape * Math.log1p(mean / shape);
  let fewer = 0;
  for (let count = 0; count < reads; count++) {
    fewer += Math.exp(logChance);
    logChance += Math.log(((shape + count) * mean) / ((count + 1) * (shape + mean)));
  }
  return 1 - fewer;
}

/** `isKnownDriver`: a hotspot is taken for noise only where normals have it. */
export function explainsCall(background: Background, call: AlleleCount, isKnownDriver: boolean): boolean {
  const { noiseIn, level, variation } = background;
  if (noiseIn === null || (isKnownDriver && noiseIn === 'tumours')) return false;
  if (fractionOf(call) >= Math.min(1.5 * CARRIED_FRACTION, 2 * OUTLYING_FACTOR * level)) return false;
  return chanceOfAtLeast(call.reads, level * call.depth, variation) > SIGNIFICANCE;
}
