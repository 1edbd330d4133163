// One finding for each event: a small call that spells it out stands for it, and its echoes do not pass.
import { variantKey, type Call } from '../../core/variants/variant.js';
import type { DraftCall } from '../calling/block.js';
import type { Genome } from '../genome.js';
import { IntervalIndex } from '../intervals.js';
import { reverseComplement } from '../sequence.js';
import { breakendKey, ECHO_SLACK } from './breakend.js';
import { BREAKPOINT_CALLER, type EventCall } from './event-calls.js';
import { BREAKPOINT_ECHO } from './event-filters.js';
import { isSplit } from './links.js';
import type { Sighting } from './sightings.js';
import { identity, likeness } from './words.js';

/** A shorter change does not make an aligner clip reads that go on for long. */
const MIN_SPELLING_BASES = 8;
/** A duplication is spelt at its start, and its reads are clipped at its end. */
const SPELLING_REACH = 500;
const MIN_LIKENESS = 0.8;
/** Among few clipped bases, one that is wrong or unknown spoils too many words. */
const MIN_IDENTITY = 0.9;
/** A small indel beside the event may be a call of its own. */
const MAX_DIFFERENCE_BASES = 10;
/** Allows for small indels among the clipped bases. */
const SPARE_BASES = 5;

export const maySpellEvent = ({ ref, alt }: Call): boolean =>
  Math.max(ref.length, alt.length) > MIN_SPELLING_BASES;

/** Whether a molecule with the small change would be read past the breakend as these reads are. */
function explains({ chrom, pos, ref, alt }: Call, { end, bases }: Sighting, genome: Genome): boolean {
  const length = bases.length + SPARE_BASES;
  const start = pos - 1;
  const from = Math.max(0, Math.min(start, end.position) - length - ref.length);
  const to = Math.max(start + ref.length, end.position) + length + ref.length;
  const changed = genome.bases(chrom, from, start) + alt + genome.bases(chrom, start + ref.length, to);
  const at = end.position - from + (end.keeps === 'left' ? 0 : alt.length - ref.length);
  const past =
    end.keeps === 'left'
      ? changed.slice(at, at + length)
      : reverseComplement(changed.slice(Math.max(0, at - length), at));
  return likeness(bases, past) >= MIN_LIKENESS || identity(bases, past) >= MIN_IDENTITY;
}

const splitSightings = ({ event }: EventCall) =>
  event.links.flatMap(({ sightings }) => sightings.filter(isSplit));

function spellsOut(call: Call, large: EventCall, genome: Genome): boolean {
  const { event } = large;
  const sightings = splitSightings(large);
  // A longer one is no small change, but its reads may be those of one, misplaced on a far copy of a repeat.
  if ((event.type === 'DEL' || event.type === 'DUP') && event.end - event.start <= SPELLING_REACH) {
    const length = event.end - event.start;
    const change = event.links[0]!.junction!.inserted + (event.type === 'DEL' ? -length : length);
    if (Math.abs(call.alt.length - call.ref.length - change) > MAX_DIFFERENCE_BASES) return false;
    if (Math.abs(call.pos - event.start) <= MAX_DIFFERENCE_BASES) return true;
  }
  if (event.type === 'INV') {
    const shifts = [
      call.pos - event.start,
      call.pos + call.ref.length - event.end,
      call.alt.length - call.ref.length,
    ];
    if (shifts.every((shift) => Math.abs(shift) <= MAX_DIFFERENCE_BASES)) return true;
  }
  const isExplained = (sighting: Sighting) =>
    sighting.end.chrom === call.chrom && explains(call, sighting, genome);
  return sightings.length > 0 && sightings.every(isExplained);
}

export class Reconciliation {
  /** The events that no small call spells out. */
  readonly unspelt: DraftCall[] = [];
  private readonly spelt = new Map<string, EventCall>();
  private readonly echoing = new Map<string, EventCall>();

  /** `candidates` are the small calls for which `maySpellEvent` holds. */
  constructor(events: readonly EventCall[], candidates: readonly Call[], genome: Genome) {
    const index = new IntervalIndex(
      candidates.map((call) => ({
        call,
        chrom: call.chrom,
        start: call.pos - SPELLING_REACH,
        end: call.pos + call.ref.length + SPELLING_REACH,
      })),
    );
    for (const each of events) {
      const { chrom, position } = each.event.links[0]!.sightings[0]!.end;
      const spellings = index
        .overlapping(chrom, position, position + 1)
        .map(({ call }) => call)
        .filter((call) => spellsOut(call, each, genome));
      const spelling = spellings.find((call) => call.filter === 'PASS') ?? spellings[0];
      if (spelling) this.spelt.set(variantKey(spelling), each);
      else this.unspelt.push({ call: each.call, heterozygousQuality: each.heterozygousQuality });
      if (each.call.filter === 'PASS' && spelling?.filter !== 'PASS')
        for (const { end } of splitSightings(each)) this.echoing.set(breakendKey(end), each);
    }
  }

  /** A small call in the light of the large events. */
  revise({ echoOf, ...draft }: DraftCall): DraftCall {
    const { call } = draft;
    const spelt = maySpellEvent(call) ? this.spelt.get(variantKey(call)) : undefined;
    if (spelt) return spelt.call.filter === 'PASS' && call.filter !== 'PASS' ? confirmed(call, spelt) : draft;
    const source = echoOf === undefined ? undefined : this.echoing.get(echoOf);
    if (!source || call.filter !== 'PASS' || isPastDeletion(call, source)) return draft;
    return { ...draft, call: { ...call, filter: BREAKPOINT_ECHO } };
  }
}

/** A read that is aligned across a deletion shows true variants on both sides of it. */
function isPastDeletion({ pos, ref }: Call, { event }: EventCall): boolean {
  return (
    event.type === 'DEL' && (pos > event.end + ECHO_SLACK || pos + ref.length < event.start - ECHO_SLACK)
  );
}

/** A failed small call takes the event's counts and verdict. It keeps its allele, and so its key. */
function confirmed({ chrom, pos, ref, alt, callers, evidence }: Call, large: EventCall): DraftCall {
  const call = {
    ...large.call,
    chrom,
    pos,
    ref,
    alt,
    end: null,
    callers: `${callers}&${BREAKPOINT_CALLER}`,
    evidence: [...evidence, ...large.call.evidence],
  };
  return { call, heterozygousQuality: large.heterozygousQuality };
}
