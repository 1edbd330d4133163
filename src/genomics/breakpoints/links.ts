// The sightings of one junction, from either of its ends, put together.
import type { Genome } from '../genome.js';
import {
  breakendKey,
  directionOf,
  isNear,
  keptBases,
  leftAligned,
  type Breakend,
  type Junction,
} from './breakend.js';
import { FRAGMENT_REACH } from './pairs.js';
import type { Sighting } from './sightings.js';
import { likeness } from './words.js';

export interface Link {
  /** Null if the other end was not found. */
  junction: Junction | null;
  /** The best first: one with split reads, if any has them. */
  sightings: Sighting[];
}

/** Between two copies of a repeat, each end's reads follow their own copy for as long as they can. */
const MAX_SLIDE = 300;
const MAX_LENGTH_DIFFERENCE = 10;
const MIN_LIKENESS = 0.5;
const BIN_BASES = 2 * FRAGMENT_REACH;

export const isSplit = ({ bases }: Sighting): boolean => bases !== '';

export const isWellMapped = ({ wellMapped, carriers }: Sighting): boolean =>
  2 * wellMapped >= carriers.length;

export const countCarriers = (sightings: readonly Sighting[]): number =>
  new Set(sightings.flatMap(({ carriers }) => carriers)).size;

/** Finds things by the place of a breakend, to within the reach of a fragment and often further. */
export class BreakendIndex<Item> {
  private readonly bins = new Map<string, Item[]>();

  add({ chrom, position }: Breakend, item: Item): void {
    const key = `${chrom}:${Math.floor(position / BIN_BASES)}`;
    this.bins.set(key, [...(this.bins.get(key) ?? []), item]);
  }

  around({ chrom, position }: Breakend): Item[] {
    const bin = Math.floor(position / BIN_BASES);
    return [bin - 1, bin, bin + 1].flatMap((each) => this.bins.get(`${chrom}:${each}`) ?? []);
  }
}

/** The same for every spelling of a junction. */
const keptLength = ({ first, second, inserted }: Junction) =>
  directionOf(first) * first.position + directionOf(second) * second.position + inserted;

function isSameJunction(known: Junction, seen: Junction, isExact: boolean): boolean {
  const reach = isExact ? MAX_SLIDE : FRAGMENT_REACH;
  const areNear = (first: Breakend, second: Breakend) =>
    isNear(known.first, first, reach) && isNear(known.second, second, reach);
  if (!areNear(seen.first, seen.second) && !areNear(seen.second, seen.first)) return false;
  return !isExact || Math.abs(keptLength(known) - keptLength(seen)) <= MAX_LENGTH_DIFFERENCE;
}

const isUnsure = ({ partner }: Sighting) => Number(partner?.isAmbiguous ?? true);
/** A few reads from inside an inserted repeat, laid on any copy of it, must not speak for the many at its site. */
const isUnfitToLead = (sighting: Sighting) => isUnsure(sighting) || Number(!isWellMapped(sighting));

/** Those with split reads come first, and of them the best supported. */
export function linkSightings(sightings: readonly Sighting[], genome: Genome): Link[] {
  // Neighbouring stretches share the reads at their border.
  const distinct = new Map(
    sightings.map((each) => [
      isSplit(each) ? breakendKey(each.end) : JSON.stringify([each.end, each.partner]),
      each,
    ]),
  );
  const ranked = [...distinct.values()].sort(
    (a, b) =>
      Number(isSplit(b)) - Number(isSplit(a)) ||
      isUnfitToLead(a) - isUnfitToLead(b) ||
      b.carriers.length - a.carriers.length,
  );
  const links: Link[] = [];
  const index = new BreakendIndex<Link>();
  for (const sighting of ranked) {
    const { end, partner } = sighting;
    const junction =
      partner && leftAligned(genome, { first: end, second: partner.end, inserted: partner.inserted });
    const known = index.around(end).find((link) => {
      if (junction && isSameJunction(link.junction!, junction, isSplit(sighting))) return true;
      // Too few or too common bases to be placed by themselves, where another end's reads say that they lead.
      const { end: other, partner: here } = link.sightings[0]!;
      if (!isUnsure(sighting) || !isNear(here!.end, end, MAX_LENGTH_DIFFERENCE)) return false;
      return likeness(sighting.bases, keptBases(genome, other, sighting.bases.length)) >= MIN_LIKENESS;
    });
    if (known) {
      known.sightings.push(sighting);
      continue;
    }
    const link = { junction, sightings: [sighting] };
    links.push(link);
    for (const each of junction ? [junction.first, junction.second] : []) index.add(each, link);
  }
  const rank = (link: Link) => Number(isSplit(link.sightings[0]!));
  return links.sort((a, b) => rank(b) - rank(a) || countCarriers(b.sightings) - countCarriers(a.sightings));
}
