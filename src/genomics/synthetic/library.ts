import type { BedRegion } from '../formats/bed.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import type { Person, PlantedVariant } from './people.js';
import type { Random } from './random.js';

/** The whole product, primers included. */
export interface Amplicon extends Interval {
  primerLength: number;
}

export interface Capture {
  targets: readonly Interval[];
  /** Mean and standard deviation. The default is 280 and 50. */
  insertSize?: [number, number];
  /** The share of molecules that come from anywhere in the genome. */
  offTargetShare?: number;
  /** The share of fragments that are copies of the one before. */
  duplicateShare?: number;
}

export type Design = Capture | { amplicons: readonly Amplicon[] };

export interface LibraryOptions {
  genome: Genome;
  /** More than one makes a mixture. */
  people: readonly Person[];
  design: Design;
  /** Capture: sequenced bases per target base, without duplicates. Amplicons: molecules of each. */
  depth: number;
  /** PCR slippage: the chance that a homopolymer gains or loses a base, for each base of it past the fifth. */
  slippage?: number;
}

/** A molecule's bases, read from either end. Copies of one molecule share its number. */
export interface Fragment {
  bases: string;
  molecule: number;
}

const SHORTEST_INSERT = 40;
/** A probe pulls down a fragment that overlaps it by this much. */
const CAPTURE_OVERLAP = 30;

export function primersOf(amplicons: readonly Amplicon[]): Omit<BedRegion, 'line'>[] {
  return amplicons.flatMap(({ chrom, start, end, primerLength }, index) => [
    { chrom, start, end: start + primerLength, name: `amplicon${index + 1}_F`, strand: '+' as const },
    { chrom, start: end - primerLength, end, name: `amplicon${index + 1}_R`, strand: '-' as const },
  ]);
}

export function insertOf({ chrom, start, end, primerLength }: Amplicon): Interval {
  return { chrom, start: start + primerLength, end: end - primerLength };
}

/** Gives the function that copies a place from one random molecule, or null if that person lacks this copy. */
function moleculeSource(random: Random, { genome, people }: LibraryOptions) {
  const totalShare = people.reduce((sum, { share = 1 }) => sum + share, 0);
  const donors = people.map(({ variants, share = 1, copies = {} }) => ({
    share,
    copies,
    variants: new IntervalIndex<Interval & PlantedVariant>(
      variants.map((each) => ({ ...each, start: each.pos - 1, end: each.pos - 1 + each.ref.length })),
    ),
  }));

  return ({ chrom, start, end }: Interval): string | null => {
    let draw = random.fraction() * totalShare;
    const donor = donors.find(({ share }) => (draw -= share) < 0);
    if (!donor || !random.chance((donor.copies[chrom] ?? 2) / 2)) return null;
    // Haplotype 1 fills the molecules from 0 upwards, and haplotype 2 from 1 downwards.
    const molecule = random.fraction();
    let bases = '';
    let copied = start;
    for (const variant of donor.variants.overlapping(chrom, start, end)) {
      const isCarried = (variant.haplotype === 2 ? 1 - molecule : molecule) <= variant.fraction;
      if (!isCarried || (variant.start < copied && copied > start)) continue;
      if (variant.start < start) bases = variant.alt.slice(start - variant.start);
      else bases += genome.bases(chrom, copied, variant.start) + variant.alt;
      copied = variant.end;
    }
    return copied < end ? bases + genome.bases(chrom, copied, end) : bases;
  };
}

function* capturedPlaces(random: Random, options: LibraryOptions, design: Capture, basesRead: number) {
  const { genome, depth } = options;
  const { insertSize: [meanInsert, deviation] = [280, 50], offTargetShare = 0 } = design;
  const around = (chrom: string, middle: number): Interval => {
    const length = Math.max(SHORTEST_INSERT, Math.round(random.normal(meanInsert, deviation)));
    const start = middle - (length >> 1);
    return { chrom, start: Math.max(0, start), end: Math.min(genome.contig(chrom)!.length, start + length) };
  };
  const reach = Math.max(0, Math.round(meanInsert / 2) - CAPTURE_OVERLAP);
  const baited = design.targets.map(({ chrom, start, end }) => ({
    chrom,
    start: start - reach,
    end: end + reach,
  }));
  for (const { chrom, start, end } of mergeIntervals(baited)) {
    for (let left = Math.round((depth * (end - start)) / basesRead); left > 0; left--) {
      yield around(chrom, random.integer(start, end - 1));
      while (random.chance(offTargetShare)) {
        const { name, length } = random.pick(genome.contigs);
        yield around(name, random.integer(0, length - 1));
      }
    }
  }
}

/** A polymerase drops a base more often than it adds one. */
export function slip(random: Random, bases: string, slippage: number): string {
  return bases.replace(/(.)\1{5,}/g, (run, base: string) => {
    if (!random.chance(slippage * (run.length - 5))) return run;
    return random.chance(0.7) ? run.slice(1) : run + base;
  });
}

/** `basesRead` is how many bases the sequencer reads from each fragment. */
export function* makeLibrary(random: Random, options: LibraryOptions, basesRead: number): Iterable<Fragment> {
  const { genome, design, depth } = options;
  const copy = moleculeSource(random, options);
  let molecule = 0;
  const fragmentOf = (template: string) => {
    const bases = options.slippage ? slip(random, template, options.slippage) : template;
    return { bases: random.chance(0.5) ? bases : reverseComplement(bases), molecule: molecule++ };
  };

  if ('amplicons' in design) {
    for (const amplicon of design.amplicons) {
      const { chrom, start, end } = insertOf(amplicon);
      // A primer is synthetic: it reads as the reference whatever lay under it.
      const forward = genome.bases(chrom, amplicon.start, start);
      const reverse = genome.bases(chrom, end, amplicon.end);
      for (let left = depth; left > 0; left--) {
        const insert = copy({ chrom, start, end });
        if (insert !== null) yield fragmentOf(forward + insert + reverse);
      }
    }
    return;
  }
  for (const place of capturedPlaces(random, options, design, basesRead)) {
    const bases = place.end - place.start >= SHORTEST_INSERT ? copy(place) : null;
    if (!bases) continue;
    const fragment = fragmentOf(bases);
    do yield fragment;
    while (random.chance(design.duplicateShare ?? 0));
  }
}
