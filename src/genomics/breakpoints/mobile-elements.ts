import { reverseComplement } from '../sequence.js';
import { ALU, L1_END, L1_START, SVA } from './element-sequences.js';
import { basesInWords, isSimpleRepeat, likeness, wordsOf } from './words.js';

/** As VCF's `<INS:ME:…>` names them. */
export type Family = 'ALU' | 'LINE1' | 'SVA';

const CONSENSUSES: Record<Family, string[]> = { ALU: [ALU], LINE1: [L1_START, L1_END], SVA: [SVA] };
const MIN_ELEMENT_BASES = 25;
const MIN_ELEMENT_SHARE = 0.6;
/** So much of a sequence is compared with an element's end, which may have lost a few bases. */
const ENTRY_BASES = 30;
const END_BASES = 45;
/** A poly-A tail, read from its end. The first bases may be the target site's. */
const TAIL = /^.{0,3}T{8,}(?:.T{4,})*/;

const FAMILIES = Object.entries(CONSENSUSES).map(([family, sequences]) => ({
  family: family as Family,
  words: new Set([...sequences, ...sequences.map(reverseComplement)].flatMap((bases) => wordsOf(bases))),
  start: sequences[0]!.slice(0, END_BASES),
  end: reverseComplement(sequences.at(-1)!.slice(-END_BASES)),
}));

export const beginsWithTail = (bases: string): boolean => TAIL.test(bases);

/** The family to which most of these sequences, each read inwards from a junction, belong. */
export function familyOf(sequences: readonly string[]): Family | null {
  const bodies = sequences.map((bases) => bases.replace(TAIL, ''));
  const scores = FAMILIES.map(({ family, words }) => {
    const counts = bodies.map((body) => basesInWords(body, words));
    return {
      family,
      bases: counts.reduce((sum, count) => sum + count, 0),
      isFit: counts.some(
        (count, at) => count >= Math.max(MIN_ELEMENT_BASES, MIN_ELEMENT_SHARE * bodies[at]!.length),
      ),
    };
  });
  return scores.filter(({ isFit }) => isFit).sort((a, b) => b.bases - a.bases)[0]?.family ?? null;
}

/** Whether the bases begin where an element does, or with its tail. A break elsewhere in one is no sign of a new copy. */
export function entersElement(bases: string): boolean {
  const entry = bases.replace(TAIL, '').slice(0, ENTRY_BASES);
  if (entry.length < MIN_ELEMENT_BASES || isSimpleRepeat(entry)) return false;
  const side = beginsWithTail(bases) ? 'end' : 'start';
  return FAMILIES.some((ends) => likeness(entry, ends[side]) >= MIN_ELEMENT_SHARE);
}
