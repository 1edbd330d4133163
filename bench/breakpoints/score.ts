import { isSequenceAllele } from '../../src/core/findings/small-variant.js';
import { variantKey, type Call } from '../../src/core/variants/variant.js';
import type { Person, Planted } from './plant.js';

export interface Score {
  /** For each event, the passing calls that name it. */
  found: Map<Planted, Call[]>;
  falseLarge: Call[];
  /** Passing small calls that are neither a planted SNV nor an event spelt out. */
  falseSmall: Call[];
}

/** Pairs alone place an end no better. */
const TOLERANCE = 100;
const LEAST_LARGE = 30;

const isLarge = (call: Call) =>
  !isSequenceAllele(call) || Math.max(call.ref.length, call.alt.length) > LEAST_LARGE;
const isClose = (a: number, b: number) => Math.abs(a - b) <= TOLERANCE;

function namesTranslocation({ chrom, pos, alt }: Call, event: Planted): boolean {
  const [, mateChrom, matePos] = /[[\]](.+):(\d+)/.exec(alt) ?? [];
  const ends = [
    { chrom, pos },
    { chrom: mateChrom, pos: Number(matePos) },
  ];
  return [event, event.partner!].every((place) =>
    ends.some((end) => end.chrom === place.chrom && isClose(end.pos, place.start)),
  );
}

/** By place and type. Any insertion names a mobile element, and so does a lone breakend: families are counted apart. */
function names(call: Call, event: Planted): boolean {
  const { kind, size, chrom, start, end } = event;
  if (kind === 'BND') return namesTranslocation(call, event);
  if (call.chrom !== chrom) return false;
  const type = /DEL|DUP|INV/.test(kind) ? kind : 'INS';
  if (isSequenceAllele(call)) {
    const change = call.alt.length - call.ref.length;
    const expected = { DEL: -size, INV: 0 }[type as string] ?? (size || Math.max(change, 250));
    return call.pos >= start - TOLERANCE && call.pos <= end + TOLERANCE && Math.abs(change - expected) <= 12;
  }
  const isLoneEnd = type === 'INS' && call.alt.includes('.');
  return (
    (isLoneEnd || call.alt.startsWith(`<${type}`)) &&
    isClose(call.pos, start) &&
    isClose(call.end ?? call.pos, end)
  );
}

export function scoreCalls(calls: Call[], { events, snvs }: Person): Score {
  const passed = calls.filter(({ filter }) => filter === 'PASS');
  const large = passed.filter(isLarge);
  const isPlantedSnv = ({ chrom, pos, ref, alt }: Call) =>
    ref.length === alt.length && snvs.has(`${chrom}:${pos}`);
  return {
    found: new Map(events.map((event) => [event, large.filter((call) => names(call, event))])),
    falseLarge: large.filter((call) => !events.some((event) => names(call, event))),
    falseSmall: passed.filter((call) => !isLarge(call) && !isPlantedSnv(call)),
  };
}

const describe = (call: Call) =>
  `${variantKey(call).replace(/[ACGT]{20,}/g, ({ length }) => `(${length})`)} ${call.filter} ${call.hz} ${call.allele_depth}/${call.read_depth}`;

/** A line for each event that is not exactly one passing call, and for each false call. */
export function describeErrors({ found, falseLarge, falseSmall }: Score, calls: Call[]): string[] {
  const missed = [...found].filter(([, named]) => named.length !== 1);
  return [
    ...missed.map(([{ kind, size, chrom, start, end, isHomozygous }]) => {
      const near = calls.filter(
        (call) => call.chrom === chrom && call.pos > start - 300 && call.pos < end + 300,
      );
      return `Planted ${isHomozygous ? 'hom' : 'het'} ${kind} ${size} at ${chrom}:${start}-${end}; called: ${near.filter(isLarge).map(describe).join(', ')}`;
    }),
    ...[...falseLarge, ...falseSmall].map((call) => `False: ${describe(call)}`),
  ];
}
