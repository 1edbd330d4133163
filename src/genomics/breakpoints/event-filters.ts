import { MIN_FRACTION } from '../calling/call-filters.js';
import type { Genome } from '../genome.js';
import type { IntervalIndex } from '../intervals.js';
import { isInRepeat } from './breakend.js';
import type { LargeEvent } from './events.js';
import { countCarriers, isSplit, isWellMapped } from './links.js';
import type { Sighting } from './sightings.js';
import { isSimpleRepeat } from './words.js';

export interface EventCircumstances {
  genome: Genome;
  /** Where variants are looked for. */
  called: IntervalIndex;
  /** A tumour, or chrM: any fraction may be true. */
  isMixture: boolean;
  isAmplicon: boolean;
  /** The share of the molecules that have the event. */
  fraction: number;
}

const MIN_MOLECULES = { split: 4, mixture: 5, pairs: 6 };
const MIN_DISTINCT = 3;
/** Far under a half: a molecule that has lost part of a probe's target is captured less well. */
const MIN_INHERITED_FRACTION = 0.1;
const MAX_DIVERGENCE = 0.03;
/** A strand that folds back on itself, as after enzymatic fragmentation or fixation, looks like an inversion's junction. */
const FOLD_BACK = { bases: 1000, fraction: 0.3, fractionOfBoth: 0.1 };
/** What a breakend needs in order to pass when its other end is nowhere to be found. */
const LONE_END = { bases: 50, molecules: 10, fraction: 0.25 };
/** A tandem duplication keeps the reference's junctions, so some reads must follow those. */
const MAX_DUPLICATION_FRACTION = 0.95;
/** Further apart, mates that lie on the wrong copy of a repeat are a likelier cause of pairs alone. */
const MAX_PAIRS_ONLY_BASES = 1_000_000;
/** Exons may begin with the bases that the intron does, and the junction is left-aligned. */
const SPLICE_SLIDE = 8;

const sightingsOf = ({ links }: LargeEvent) => links.flatMap(({ sightings }) => sightings);
const sum = (sightings: Sighting[], count: (sighting: Sighting) => number) =>
  sightings.reduce((total, each) => total + count(each), 0);

export const isPrecise = (event: LargeEvent): boolean => sightingsOf(event).some(isSplit);

function isSplicedOut(event: LargeEvent, { genome, called }: EventCircumstances): boolean {
  if (event.type !== 'DEL' || !isPrecise(event)) return false;
  const { chrom, start, end } = event;
  if (![start, end].every((position) => called.overlaps(chrom, position - 1, position + 1))) return false;
  const first = genome.bases(chrom, start, start + SPLICE_SLIDE + 2);
  const last = genome.bases(chrom, end - 2, end + SPLICE_SLIDE);
  for (let slide = 0; slide <= SPLICE_SLIDE; slide++) {
    if (/^(GTAG|CTAC)$/.test(first.slice(slide, slide + 2) + last.slice(slide, slide + 2))) return true;
    if (first[slide] !== last[slide + 2]) break;
  }
  return false;
}

function isPartial(event: LargeEvent, { isAmplicon, fraction }: EventCircumstances): boolean {
  const hasBothJunctions = event.links.length > 1;
  const isShortInversion = event.type === 'INV' && event.end - event.start < FOLD_BACK.bases;
  if (isShortInversion && fraction < (hasBothJunctions ? FOLD_BACK.fractionOfBoth : FOLD_BACK.fraction))
    return true;
  if (hasBothJunctions || event.type === 'INS') return false;
  if (event.type === 'BND' && !event.there) {
    const { bases, distinct } = sightingsOf(event)[0]!;
    const isPlain =
      bases.length >= LONE_END.bases && distinct >= LONE_END.molecules && fraction >= LONE_END.fraction;
    return isAmplicon || !isPlain;
  }
  // One primer that has annealed in the wrong place makes one such junction.
  if (event.type === 'BND' || event.type === 'INV') return isAmplicon || !isPrecise(event);
  if (event.type === 'DUP' && !isAmplicon && fraction > MAX_DUPLICATION_FRACTION) return true;
  return !isPrecise(event) && event.end - event.start > MAX_PAIRS_ONLY_BASES;
}

/** The first five share their names with the small variants' filters. */
const RULES: Record<string, (event: LargeEvent, circumstances: EventCircumstances) => boolean> = {
  low_quality(event, { isMixture }) {
    const sightings = sightingsOf(event);
    const least = MIN_MOLECULES[!isPrecise(event) ? 'pairs' : isMixture ? 'mixture' : 'split'];
    return countCarriers(sightings) < least || sum(sightings, ({ distinct }) => distinct) < MIN_DISTINCT;
  },
  low_fraction: (_, { fraction, isMixture }) =>
    fraction < (isMixture ? MIN_FRACTION : MIN_INHERITED_FRACTION),
  mapping_quality: (event) => !sightingsOf(event).some(isWellMapped),
  foreign_reads: (event) => sightingsOf(event).every(({ divergence }) => divergence > MAX_DIVERGENCE),
  slippage(event, { genome }) {
    if (!isPrecise(event) || (event.type === 'INS' && event.family)) return false;
    const isPlaced = event.type !== 'INS' && (event.type !== 'BND' || event.there !== null);
    const isRepetitive = ({ bases, end }: Sighting) =>
      isSimpleRepeat(bases) || (!isPlaced && isInRepeat(genome, end));
    return sightingsOf(event).filter(isSplit).every(isRepetitive);
  },
  partial_evidence: isPartial,
  retrocopy: isSplicedOut,
};

export const BREAKPOINT_ECHO = 'breakpoint_echo';

export const BREAKPOINT_FILTERS = {
  partial_evidence:
    'The reads show only part of a large event: one end, one of two junctions, or pairs with no split read',
  retrocopy:
    "The deletion is exactly an intron, as in reads of a gene's spliced copy elsewhere in the genome",
  [BREAKPOINT_ECHO]: 'Its reads are those of a large event, aligned past the breakpoint',
};

export const filtersOf = (event: LargeEvent, circumstances: EventCircumstances): string[] =>
  Object.keys(RULES).filter((name) => RULES[name]!(event, circumstances));
