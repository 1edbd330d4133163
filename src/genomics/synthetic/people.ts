import type { Allele } from '../../core/variants/variant.js';
import type { Genome } from '../genome.js';
import type { Interval } from '../intervals.js';
import { normalise } from '../normalise.js';
import type { Random } from './random.js';

export interface PlantedVariant extends Allele {
  /** The share of a person's molecules that carry it: 0.5 if heterozygous, 1 if homozygous, anything in a tumour. */
  fraction: number;
  /** Variants of one haplotype lie on the same molecules, the rarer within the commoner. The default is 1. */
  haplotype?: 1 | 2;
}

/** One person's DNA in a sample. */
export interface Person {
  variants: readonly PlantedVariant[];
  /** Their share of a mixture, relative to the others'. The default is 1. */
  share?: number;
  /** Copies of the contigs that do not have two, such as `{ chrX: 1, chrY: 1 }`. */
  copies?: Record<string, number>;
}

export interface PopulationSite extends Allele {
  frequency: number;
}

const TRANSITIONS: Record<string, string | undefined> = { A: 'G', G: 'A', C: 'T', T: 'C' };
const LONGEST_INDEL = 12;

/** At a 1-based position. Two in three SNVs are transitions, and indels are mostly short. */
export function randomAllele(
  random: Random,
  genome: Genome,
  chrom: string,
  pos: number,
  isIndel = false,
): Allele {
  const base = genome.bases(chrom, pos - 1, pos);
  if (!isIndel) {
    const transition = random.chance(0.5) ? TRANSITIONS[base] : undefined;
    return { chrom, pos, ref: base, alt: transition ?? random.otherBase(base) };
  }
  const length = random.integer(1, random.chance(0.7) ? 3 : LONGEST_INDEL);
  const [ref, alt] = random.chance(0.5)
    ? [genome.bases(chrom, pos - 1, pos + length), base]
    : [base, base + random.bases(length)];
  return normalise({ chrom, pos, ref, alt }, genome);
}

/** Normalised alleles inside the regions, `spacing` bases apart on average and at least half of that. */
export function scatterAlleles(
  random: Random,
  genome: Genome,
  regions: readonly Interval[],
  { spacing, indelShare = 0 }: { spacing: number; indelShare?: number },
): Allele[] {
  const alleles: Allele[] = [];
  for (const { chrom, start, end } of regions)
    for (let pos = start + random.integer(1, spacing); pos <= end;) {
      const allele = randomAllele(random, genome, chrom, pos, random.chance(indelShare));
      if (allele.pos > start && allele.pos - 1 + allele.ref.length <= end) alleles.push(allele);
      pos += allele.ref.length + random.integer(Math.ceil(spacing / 2), Math.floor(spacing * 1.5));
    }
  return alleles;
}

/** Gives each allele a frequency from 2% to 98%, with density 1/f, as neutral variation has. */
export function population(random: Random, alleles: readonly Allele[]): PopulationSite[] {
  return alleles.map((allele) => ({
    ...allele,
    frequency: Math.round(200 * 49 ** random.fraction()) / 10_000,
  }));
}

function genotyped({ chrom, pos, ref, alt }: Allele, onFirst: boolean, onSecond: boolean): PlantedVariant[] {
  if (!onFirst && !onSecond) return [];
  return [{ chrom, pos, ref, alt, fraction: onFirst && onSecond ? 1 : 0.5, haplotype: onFirst ? 1 : 2 }];
}

/** Someone drawn from the population, in Hardy-Weinberg proportions. */
export function randomPerson(
  random: Random,
  sites: readonly PopulationSite[],
  copies: Record<string, number> = {},
): Person {
  const variants = sites.flatMap((site) => {
    const onFirst = random.chance(site.frequency);
    return genotyped(site, onFirst, copies[site.chrom] === 1 ? onFirst : random.chance(site.frequency));
  });
  return { variants, copies };
}

/** A child of two people, taking every site as autosomal and unlinked. */
export function childOf(random: Random, sites: readonly Allele[], father: Person, mother: Person): Person {
  const [fromFather, fromMother] = [father, mother].map(({ variants }) => {
    const passed = variants.filter(({ fraction }) => random.chance(fraction));
    return new Set(passed.map(({ chrom, pos }) => `${chrom}:${pos}`));
  });
  const variants = sites.flatMap((site) => {
    const place = `${site.chrom}:${site.pos}`;
    return genotyped(site, fromFather!.has(place), fromMother!.has(place));
  });
  return { variants };
}
