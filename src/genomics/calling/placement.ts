// What reads can say when they fit another place about as well as this one.
import type { Read } from './reads.js';
import { fisherExact } from './statistics.js';
import type { Support, Witnesses } from './support.js';
import type { Model } from './windows.js';

/** Under this mapping quality a read's place rests on about one base. */
export const WELL_MAPPED = 30;
const MIN_WELL_MAPPED = 4;
const LIKELY_PHRED = 20;
/** Any read of a diploid sample may say this much, so that a variant of a repeat is reported, if only as filtered. */
const LEAST_DIPLOID_PHRED = 20;
/** In a mixture a few misplaced reads would be a mutation, so they keep only a part of their say. */
const AMBIGUOUS_SHARE = 0.2;
/** Where there are hardly any others they get more, so that their variant is reported and not missed. */
const ONLY_AMBIGUOUS_PHRED = 10;
const ENOUGH_WELL_MAPPED = 8;
/** However deep a repeat is read, a few stray reads do not place the rest. */
const MIN_MEAN_MAPPING_QUALITY = 1;
/** Molecules that only lean towards this copy need more against them than those that fit another equally. */
const FOREIGN_LEVELS = [
  { mappingQuality: 1, significance: 0.05 },
  { mappingQuality: WELL_MAPPED, significance: 0.001 },
];

/** The most that each of a window's reads can say, in phred units. */
export function limitsOfSay(reads: readonly Read[], model: Model): number[] {
  if (model === 'diploid')
    return reads.map(({ mappingQuality }) => Math.max(LEAST_DIPLOID_PHRED, mappingQuality));
  const wellMapped = reads.filter((read) => read.mappingQuality >= WELL_MAPPED).length;
  const least = wellMapped >= ENOUGH_WELL_MAPPED ? 1 : ONLY_AMBIGUOUS_PHRED;
  return reads.map(({ mappingQuality }) =>
    mappingQuality >= WELL_MAPPED
      ? mappingQuality
      : Math.max(least, Math.round(AMBIGUOUS_SHARE * mappingQuality)),
  );
}

/**
 * `likely` is short of `sure` because ambiguous reads are not independent: one variant in either copy of a repeat
 * misplaces them all at once. So their mapping qualities must add up to a hundred to one.
 */
export function placementOf(carriers: Witnesses): 'sure' | 'likely' | 'unknown' {
  const reads = carriers.flat();
  const sure = reads.filter(({ mappingQuality }) => mappingQuality >= WELL_MAPPED).length;
  const unsure = reads.length - sure;
  if (sure >= unsure || sure >= Math.max(MIN_WELL_MAPPED, unsure / 4)) return 'sure';
  const qualityOf = (mates: Read[]) =>
    Math.min(WELL_MAPPED, Math.max(...mates.map(({ mappingQuality }) => mappingQuality)));
  const total = carriers.reduce((sum, mates) => sum + qualityOf(mates), 0);
  return total >= Math.max(LIKELY_PHRED, MIN_MEAN_MAPPING_QUALITY * carriers.length) ? 'likely' : 'unknown';
}

/**
 * Whether every molecule that lacks a change is ambiguous, while too many of its carriers are not for that to be
 * chance. What tells the copies apart is on both of a person's haplotypes, so those molecules are the other copy's.
 */
export function areOthersForeign({ carriers, others }: Support): boolean {
  if (others.length === 0) return false;
  return FOREIGN_LEVELS.some(({ mappingQuality: least, significance }) => {
    const isPlaced = (mates: Read[]) => mates.some(({ mappingQuality }) => mappingQuality >= least);
    if (others.some(isPlaced)) return false;
    const placed = carriers.filter(isPlaced).length;
    return fisherExact([placed, carriers.length - placed], [0, others.length]) < significance;
  });
}
