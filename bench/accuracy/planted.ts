import { variantKey, type Allele, type Call } from '../../src/core/variants/variant.js';
import type { Genome } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import type { PlantedVariant } from '../../src/genomics/synthetic/people.js';
import type { Random } from '../../src/genomics/synthetic/random.js';
import { passing, type Row } from './workspace.js';

/** A stretch with one thing planted in it, judged apart from the others. */
export interface Place extends Interval {
  variants: PlantedVariant[];
  /** What else must be true of each of its calls. */
  isRight?(call: Call): boolean;
}

/** Bases removed and bases added. */
export type Shape = readonly [removed: number, added: number];

/** The change at a 0-based position, as it was made: with no anchor base, and not left-aligned. */
export function changeAt(random: Random, genome: Genome, chrom: string, start: number, shape: Shape): Allele {
  const [removed, added] = shape;
  const ref = genome.bases(chrom, start, start + removed);
  const alt =
    removed === added ? [...ref].map((base) => random.otherBase(base)).join('') : random.bases(added);
  return { chrom, pos: start + 1, ref, alt };
}

function applied(genome: Genome, { chrom, start, end }: Interval, alleles: readonly Allele[]): string {
  let text = genome.bases(chrom, start, end);
  for (const { pos, ref, alt } of alleles.toSorted(
    (a, b) => b.pos + b.ref.length - (a.pos + a.ref.length) || b.pos - a.pos,
  ))
    text = text.slice(0, pos - 1 - start) + alt + text.slice(pos - 1 - start + ref.length);
  return text;
}

/** A place is right if its passing calls spell the planted sequence, in any way, and there is no other. */
export function isCalledRight(place: Place, genome: Genome, calls: Call[]): boolean {
  const { chrom, start, end, variants, isRight = () => true } = place;
  const here = calls.filter((call) => call.chrom === chrom && call.pos > start && call.pos <= end);
  const passed = passing(here);
  if (applied(genome, place, passed) === applied(genome, place, variants) && passed.every(isRight))
    return true;
  const called = here.map((call) => `${variantKey(call)} ${call.filter} ${call.hz} ${call.ab}`);
  console.error(`Planted ${variants.map(variantKey).join(', ')}; called: ${called.join(', ')}`);
  return false;
}

export function rowOf(work: string, share: number, outcomes: boolean[]): Row {
  const right = outcomes.filter(Boolean).length;
  return {
    work,
    target: `≥ ${share}`,
    result: `${(right / outcomes.length).toFixed(3)} (${right} of ${outcomes.length})`,
    isMet: right >= share * outcomes.length,
  };
}

export function scorePlaces(
  work: string,
  share: number,
  places: Place[],
  genome: Genome,
  calls: Call[],
): Row {
  return rowOf(
    work,
    share,
    places.map((place) => isCalledRight(place, genome, calls)),
  );
}
