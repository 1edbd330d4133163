import { canonicalContig, type Allele, type Call } from '../../core/variants/variant.js';
import type { DraftCall } from '../calling/block.js';
import { MIN_FRACTION } from '../calling/call-filters.js';
import { pairValues, type Count } from '../calling/origin.js';
import { toPhred } from '../calling/statistics.js';
import { HOMOPLASMY_FRACTION } from '../formats/vcf/calls.js';
import type { Genome } from '../genome.js';
import type { IntervalIndex } from '../intervals.js';
import type { Breakend } from './breakend.js';
import { filtersOf, isPrecise } from './event-filters.js';
import { findEvents, type LargeEvent } from './events.js';
import { countCarriers, isSplit, linkSightings } from './links.js';
import { FRAGMENT_REACH } from './pairs.js';
import type { Sighting } from './sightings.js';

export interface BreakpointSettings {
  genome: Genome;
  /** Where variants are looked for. */
  called: IntervalIndex;
  isSomatic: boolean;
  isAmplicon: boolean;
}

export type EventCall = DraftCall & { event: LargeEvent };

export const BREAKPOINT_CALLER = 'breakpoints';
/** Under these, chimeras of the library's making are everywhere, and nothing is reported. */
const REPORTED = { molecules: 3, fraction: 0.03, fractionInMixture: MIN_FRACTION / 2 };
/** A translocation breaks a gene in an intron as well as in an exon. */
const BREAKEND_REACH = FRAGMENT_REACH;
/** The share of molecules expected to have the junction. A duplicated copy keeps the reference's junctions too. */
const SHARES = { duplication: { het: 1 / 3, hom: 1 / 2 }, other: { het: 0.45, hom: 0.97 } };
/** Twenty to one. */
const SURE_PHRED = 13;

const lastKept = ({ position, keeps }: Breakend) => (keeps === 'left' ? position : position + 1);

function breakendAllele(here: Breakend, there: Breakend | null, genome: Genome): Allele {
  const pos = lastKept(here);
  const ref = genome.bases(here.chrom, pos - 1, pos);
  const bracket = there?.keeps === 'left' ? ']' : '[';
  const mate = there ? `${bracket}${there.chrom}:${lastKept(there)}${bracket}` : '.';
  return { chrom: here.chrom, pos, ref, alt: here.keeps === 'left' ? ref + mate : mate + ref };
}

/** Null if the event touches nothing that is called. A translocation is written at an end that does. */
function alleleOf(event: LargeEvent, { genome, called }: BreakpointSettings): Allele | null {
  if (event.type === 'BND') {
    const reach = event.there ? BREAKEND_REACH : 1;
    const isCalled = ({ chrom, position }: Breakend) =>
      called.overlaps(chrom, position - reach, position + reach);
    if (isCalled(event.here)) return breakendAllele(event.here, event.there, genome);
    return event.there && isCalled(event.there) ? breakendAllele(event.there, event.here, genome) : null;
  }
  const { chrom, start, end } = event;
  if (!called.overlaps(chrom, start - 1, end + 1)) return null;
  const pos = Math.max(1, start);
  const type = event.type === 'INS' && event.family ? `INS:ME:${event.family}` : event.type;
  return { chrom, pos, ref: genome.bases(chrom, pos - 1, pos), alt: `<${type}>`, end: Math.max(pos, end) };
}

/** At the best supported junction. Each of its ends has its own reference molecules, and both have the same carriers. */
function countsOf({ links: [best] }: LargeEvent): { carriers: number; others: number } {
  const split = best!.sightings.filter(isSplit);
  const counted = split.length > 0 ? split : best!.sightings;
  const carriers = countCarriers(best!.sightings);
  const weight = counted.reduce((sum, each) => sum + each.carriers.length, 0);
  const others = counted.reduce((sum, each) => sum + (each.others * each.carriers.length) / weight, 0);
  return { carriers, others: Math.round(others) };
}

/** At the end where the normal shows it most. A molecule seen from both ends must not count twice. */
function countInNormal({ links: [best] }: LargeEvent): Count | undefined {
  const counts = best!.sightings.flatMap(({ inNormal }) => inNormal ?? []);
  return counts.sort((a, b) => b.carriers - a.carriers || b.depth - a.depth)[0];
}

/** The phred odds of one copy against both. */
function oddsOfOneCopy({ type }: LargeEvent, carriers: number, others: number): number {
  const { het, hom } = SHARES[type === 'DUP' ? 'duplication' : 'other'];
  return carriers * toPhred(hom / het) + others * toPhred((1 - hom) / (1 - het));
}

/** Pairs alone put each end within a fragment of their reads. Without these bounds it would be named to the base. */
function outerBounds(event: LargeEvent, genome: Genome): Pick<Call, 'outer_start' | 'outer_end'> {
  if (isPrecise(event) || event.type === 'BND') return {};
  return {
    outer_start: Math.max(1, event.start + 1 - FRAGMENT_REACH),
    outer_end: Math.min(genome.contig(event.chrom)!.length, event.end + FRAGMENT_REACH),
  };
}

function callOf(event: LargeEvent, settings: BreakpointSettings): EventCall | null {
  const allele = alleleOf(event, settings);
  if (!allele) return null;
  const { carriers, others } = countsOf(event);
  const fraction = carriers / (carriers + others);
  const isMitochondrial = canonicalContig(allele.chrom) === 'MT';
  const isMixture = settings.isSomatic || isMitochondrial;
  if (countCarriers(event.links.flatMap(({ sightings }) => sightings)) < REPORTED.molecules) return null;
  if (fraction < (isMixture ? REPORTED.fractionInMixture : REPORTED.fraction)) return null;

  const odds = oddsOfOneCopy(event, carriers, others);
  // Capture and PCR favour one allele by more than what parts a duplication's two states, or an amplicon's.
  const isSure = Math.abs(odds) >= SURE_PHRED && event.type !== 'DUP' && !settings.isAmplicon;
  const zygosity = settings.isSomatic
    ? null
    : odds >= 0 || (event.type === 'DUP' && !isMixture)
      ? 'het'
      : 'hom';
  const plasmy = fraction >= HOMOPLASMY_FRACTION ? 'homoplasmic' : 'heteroplasmic';
  const measures = {
    qual: null,
    read_depth: carriers + others,
    allele_depth: carriers,
    ab: Number(fraction.toFixed(4)),
  };
  const inNormal = countInNormal(event);
  const call: Call = {
    ...allele,
    end: allele.end ?? null,
    ...outerBounds(event, settings.genome),
    ...measures,
    ...(inNormal && pairValues({ carriers, depth: carriers + others }, inNormal)),
    hz: isMitochondrial ? plasmy : zygosity,
    filter: filtersOf(event, { ...settings, isMixture, fraction }).join('&') || 'PASS',
    flags: isMixture || isSure ? null : 'uncertain_zygosity',
    callers: BREAKPOINT_CALLER,
    phase: null,
    evidence: [{ caller: BREAKPOINT_CALLER, ...measures }],
  };
  return { event, call, heterozygousQuality: isSure ? Math.max(0, odds) : 0 };
}

/** A sample's large events, from all that its stretches showed. */
export function callEvents(sightings: readonly Sighting[], settings: BreakpointSettings): EventCall[] {
  const events = findEvents(linkSightings(sightings, settings.genome), settings.genome);
  return events.flatMap((event) => callOf(event, settings) ?? []);
}
