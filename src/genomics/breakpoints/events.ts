// From junctions to the events that made them. An insertion, an inversion and an exchange of arms have two each.
import type { Genome } from '../genome.js';
import {
  isInRepeat,
  isNear,
  keptBases,
  lostBases,
  MIN_EVENT_BASES,
  opposite,
  type Breakend,
  type Junction,
} from './breakend.js';
import { BreakendIndex, countCarriers, isSplit, isWellMapped, type Link } from './links.js';
import { beginsWithTail, entersElement, familyOf, type Family } from './mobile-elements.js';
import { FRAGMENT_REACH } from './pairs.js';
import { isSimpleRepeat, likeness } from './words.js';

/** `start` and `end` are 0-based, with `end` excluded; they are equal for an insertion. */
export type Shape =
  | { type: 'DEL' | 'DUP' | 'INV'; chrom: string; start: number; end: number }
  | { type: 'INS'; chrom: string; start: number; end: number; family: Family | null }
  | { type: 'BND'; here: Breakend; there: Breakend | null };

/** The best supported of its links is first. */
export type LargeEvent = Shape & { links: Link[] };

/** An insertion's two sides may overlap by a duplicated target site, or lack some bases between them. */
const MAX_SITE_BASES = 50;
/** The two junctions of an inversion or an exchange may have lost or copied this much. */
const MAX_RECIPROCAL_GAP = 1000;
/** An event up to this long is preferred to an insertion of which so much is seen. */
const SHORT_BASES = { againstOneSide: 100_000, againstTwoSides: 1000 };
const SAME_END_BASES = 20;
/** A side with under this share of the other's reads is chance, and not the same event. */
const MIN_SIDE_SHARE = 0.1;
const ELEMENT_ENTRY_BASES = 100;
/** Clipped bases that are this like the reference's own have only a small change in them. */
const REFERENCE_LIKENESS = 0.7;

const endsOf = ({ junction, sightings }: Link): Breakend[] => [
  ...sightings.map(({ end }) => end),
  ...(junction ? [junction.first, junction.second] : []),
];

/** Null for a change that is short enough to be the small caller's alone. */
function shapeOf({ first, second, inserted }: Junction): Shape | null {
  const { chrom } = first;
  if (chrom !== second.chrom) return { type: 'BND', here: first, there: second };
  const span = { chrom, start: first.position, end: second.position };
  const length = span.end - span.start;
  const isLong = length >= MIN_EVENT_BASES;
  if (first.keeps === second.keeps) return isLong ? { type: 'INV', ...span } : null;
  if (isLong) return { type: first.keeps === 'left' ? 'DEL' : 'DUP', ...span };
  const gained = inserted + (first.keeps === 'left' ? -length : length);
  return gained >= MIN_EVENT_BASES ? { type: 'INS', ...span, end: span.start, family: null } : null;
}

const isPlaced = ({ junction, sightings: [best] }: Link) => junction !== null && !best!.partner!.isAmbiguous;

/** The junction's end that is not `end`. */
function otherEnd({ first, second }: Junction, end: Breakend): Breakend {
  const distance = (each: Breakend) =>
    each.chrom === end.chrom && each.keeps === end.keeps ? Math.abs(each.position - end.position) : Infinity;
  return distance(first) <= distance(second) ? second : first;
}

/** The bases from a breakend that keeps the right to one that keeps the left; null unless they are such a pair. */
function overlapOf(a: Breakend, b: Breakend): number | null {
  if (a.chrom !== b.chrom || a.keeps === b.keeps) return null;
  return a.keeps === 'left' ? a.position - b.position : b.position - a.position;
}

const faces = (a: Breakend, b: Breakend, bases: number) => Math.abs(overlapOf(a, b) ?? Infinity) <= bases;

/** Where its reads were seen, but not on the copy of a repeat that it resembles, which many events may share. */
function ownEnds(event: LargeEvent): Breakend[] {
  if (event.type !== 'INS') return event.links.flatMap(({ sightings }) => sightings.map(({ end }) => end));
  const site = event.links
    .flatMap(endsOf)
    .filter(
      ({ chrom, position }) => chrom === event.chrom && Math.abs(position - event.start) <= MAX_SITE_BASES,
    );
  return site.flatMap((end) => [end, opposite(end)]);
}

/** A short event inside or beside a repeat is likelier than a new copy of that very repeat. */
function isWithin(link: Link, bases: number): boolean {
  const shape = isPlaced(link) ? shapeOf(link.junction!) : null;
  return shape !== null && shape.type !== 'BND' && shape.end - shape.start < bases;
}

/** Such a junction needs no second one to explain it. */
const isSeenFromBothEnds = (link: Link) => isPlaced(link) && link.sightings.filter(isSplit).length > 1;

class EventFinder {
  private readonly index = new BreakendIndex<Link>();
  private readonly used = new Set<Link>();
  private readonly taken = new BreakendIndex<Breakend>();

  constructor(
    links: readonly Link[],
    private readonly genome: Genome,
  ) {
    for (const link of links) for (const end of endsOf(link)) this.index.add(end, link);
  }

  /** Null if the link is part of an event that is already known, or of none. */
  eventOf(link: Link): LargeEvent | null {
    if (this.used.has(link) || this.isTaken(link)) return null;
    this.used.add(link);
    if (this.isSmall(link)) return null;
    const event = this.insertion(link) ?? this.reciprocal(link) ?? this.alone(link);
    if (!event) return null;
    for (const each of event.links) this.used.add(each);
    for (const end of ownEnds(event)) this.taken.add(end, end);
    return event;
  }

  /** Reads from inside an inserted repeat lie on all of its copies, and each copy seems joined to the site. */
  private isTaken(link: Link): boolean {
    const reach = isSplit(link.sightings[0]!) ? SAME_END_BASES : FRAGMENT_REACH;
    // The far end of a link that is not placed is a guess, unless its reads do not belong where they lie either.
    const isGuess = !isPlaced(link) && link.sightings.some(isWellMapped);
    const ends = isGuess ? link.sightings.map(({ end }) => end) : endsOf(link);
    return ends.some((end) => this.taken.around(end).some((other) => isNear(end, other, reach)));
  }

  private isSmall(link: Link): boolean {
    const { end, bases } = link.sightings[0]!;
    if (isPlaced(link)) return shapeOf(link.junction!) === null;
    const ahead = lostBases(this.genome, end, bases.length + MIN_EVENT_BASES);
    return likeness(bases, ahead) >= REFERENCE_LIKENESS && !familyOf([bases]);
  }

  private othersAround(link: Link, end: Breakend): Link[] {
    const least = MIN_SIDE_SHARE * countCarriers(link.sightings);
    return this.index
      .around(end)
      .filter((other) => !this.used.has(other) && countCarriers(other.sightings) >= least);
  }

  /** What lies past one of the link's ends. Where reads show only a simple repeat, the far end tells what follows it. */
  private basesPast({ sightings, junction }: Link, end: Breakend): string {
    const seen = sightings.find((each) => isSplit(each) && isNear(each.end, end, SAME_END_BASES));
    if (!junction || (seen && !isSimpleRepeat(seen.bases))) return seen?.bases ?? '';
    return keptBases(this.genome, otherEnd(junction, end), ELEMENT_ENTRY_BASES);
  }

  /** Two junctions that face each other at one site, unless their far ends do too. */
  private insertion(link: Link): LargeEvent | null {
    if (
      !isSplit(link.sightings[0]!) ||
      (isWithin(link, SHORT_BASES.againstTwoSides) && isSeenFromBothEnds(link))
    )
      return null;
    for (const end of endsOf(link))
      for (const other of this.othersAround(link, end)) {
        const facing = other.sightings.find((each) => isSplit(each) && faces(end, each.end, MAX_SITE_BASES));
        if (!facing) continue;
        const bases = [this.basesPast(link, end), this.basesPast(other, facing.end)];
        const family = familyOf(bases);
        const isRetroposed = bases.some(entersElement) || bases.some(beginsWithTail);
        const isInsert = isWellMapped(facing) && this.boundInsert(link, end, other, facing.end);
        if (!isRetroposed && !isInsert) continue;
        const start = Math.min(end.position, facing.end.position);
        return { type: 'INS', chrom: end.chrom, start, end: start, family, links: [link, other] };
      }
    return null;
  }

  /** Whether the far ends of two facing junctions can be the two ends of one inserted piece. */
  private boundInsert(link: Link, end: Breakend, other: Link, facing: Breakend): boolean {
    if (!isPlaced(link) || !isPlaced(other)) return !isSeenFromBothEnds(link);
    const far = otherEnd(link.junction!, end);
    const overlap = overlapOf(far, otherEnd(other.junction!, facing));
    return overlap === null || overlap > MAX_SITE_BASES;
  }

  /** An inversion's two junctions, or those of an exchange between two chromosomes. */
  private reciprocal(link: Link): LargeEvent | null {
    const shape = isPlaced(link) ? shapeOf(link.junction!) : null;
    if (shape?.type !== 'INV' && shape?.type !== 'BND') return null;
    const { first, second } = link.junction!;
    const other = this.othersAround(link, first).find(
      ({ junction }) =>
        junction &&
        faces(first, junction.first, MAX_RECIPROCAL_GAP) &&
        faces(second, junction.second, MAX_RECIPROCAL_GAP),
    );
    if (!other) return null;
    // Either may be the better supported, and the event must have one name in every sample.
    const isNamedByOther = first.keeps === 'right' && isSplit(other.sightings[0]!);
    return { ...((isNamedByOther && shapeOf(other.junction!)) || shape), links: [link, other] };
  }

  private alone(link: Link): LargeEvent | null {
    const links = [link];
    const { end, bases } = link.sightings[0]!;
    const site = bases && endsOf(link).find((each) => entersElement(this.basesPast(link, each)));
    if (site && !isWithin(link, SHORT_BASES.againstOneSide)) {
      const family = familyOf([this.basesPast(link, site)]);
      return { type: 'INS', chrom: site.chrom, start: site.position, end: site.position, family, links };
    }
    const shape = isPlaced(link) ? shapeOf(link.junction!) : null;
    const family = bases ? familyOf([this.basesPast(link, end)]) : null;
    // Unlike an Alu, a new L1 or SVA is mostly cut short, and so begins anywhere in its sequence.
    if (family && family !== 'ALU' && (!shape || shape.type === 'BND'))
      return { type: 'INS', chrom: end.chrom, start: end.position, end: end.position, family, links };
    if (shape) return { ...shape, links };
    const isLoneTail = beginsWithTail(bases) && !isInRepeat(this.genome, end);
    return isSimpleRepeat(bases) && !isLoneTail ? null : { type: 'BND', here: end, there: null, links };
  }
}

/** `links` are the best first. */
export function findEvents(links: readonly Link[], genome: Genome): LargeEvent[] {
  const finder = new EventFinder(links, genome);
  return links.flatMap((link) => finder.eventOf(link) ?? []);
}
