import { editOf, shiftLeft, trimmedEdit, type Edit } from './edits.js';
import { PLAIN_GAP_PHRED, slippagePhred, visitRepeats } from './repeats.js';
import type { ReferenceSlice, Span } from './sequence.js';

/** Roughly how much rarer each kind of difference makes a human haplotype, in phred units. */
const SUBSTITUTION = 60;
const GAP_OPEN = 76;
const GAP_BASE = 15;
/** A gap is likelier in a repeat, by as much as the repeat slips, but two never beat one substitution. */
const REPEAT_GAP_OPEN = 40;
/** How far to look for the rest of a repeat. */
const CONTEXT = 40;
/** Two unrelated sequences this long are one replacement; aligning them would cost much and mean nothing. */
const MAX_CELLS = 400_000;
const PAIRED = 0;
const INSERTED = 1;
const DELETED = 2;
const NEVER = 1 << 26;

/** For each place from the span's start to its end, both included. */
function gapOpenCosts(reference: ReferenceSlice, span: Span): Uint8Array {
  const wide = reference.around(span, CONTEXT);
  const costs = new Uint8Array(wide.end - wide.start + 1).fill(GAP_OPEN);
  visitRepeats(
    reference.codes.subarray(wide.start - reference.start, wide.end - reference.start),
    (start, end, unit) => {
      const cost = Math.max(REPEAT_GAP_OPEN, GAP_OPEN - (PLAIN_GAP_PHRED - slippagePhred(unit, end - start)));
      for (let at = start; at <= end; at++) costs[at] = Math.min(costs[at]!, cost);
    },
  );
  return costs.subarray(span.start - wide.start);
}

/** The least of a cell's three states, each with its toll, as `4 × cost + state`. */
function cheapestWay(row: Int32Array, at: number, paired: number, inserted: number, deleted: number): number {
  return Math.min(
    4 * (row[at + PAIRED]! + paired) + PAIRED,
    4 * (row[at + INSERTED]! + inserted) + INSERTED,
    4 * (row[at + DELETED]! + deleted) + DELETED,
  );
}

/** Gotoh's global alignment. For each of the three states and each cell: the state that it came from. */
function tracebackTable(
  ref: string,
  alt: string,
  gapOpen: Uint8Array,
): { from: Uint8Array; lastState: number } {
  const width = alt.length + 1;
  const from = new Uint8Array(3 * width * (ref.length + 1));
  let previous = new Int32Array(3 * width);
  let current = new Int32Array(3 * width);
  for (let i = 0; i <= ref.length; i++) {
    current.fill(NEVER);
    if (i === 0) current[PAIRED] = 0;
    const base = ref.charCodeAt(i - 1);
    for (let j = 0; j < width; j++) {
      const cell = 3 * (i * width + j);
      if (i > 0 && j > 0) {
        const cost = cheapestWay(previous, 3 * j - 3, 0, 0, 0);
        from[cell + PAIRED] = cost & 3;
        current[3 * j + PAIRED] = (cost >> 2) + (base === alt.charCodeAt(j - 1) ? 0 : SUBSTITUTION);
      }
      if (j > 0) {
        const cost = cheapestWay(current, 3 * j - 3, gapOpen[i]!, 0, gapOpen[i]!);
        from[cell + INSERTED] = cost & 3;
        current[3 * j + INSERTED] = (cost >> 2) + GAP_BASE;
      }
      if (i > 0) {
        const cost = cheapestWay(previous, 3 * j, gapOpen[i - 1]!, gapOpen[i - 1]!, 0);
        from[cell + DELETED] = cost & 3;
        current[3 * j + DELETED] = (cost >> 2) + GAP_BASE;
      }
    }
    const spare = previous;
    previous = current;
    current = spare;
  }
  const last = [...previous.subarray(-3)];
  return { from, lastState: last.indexOf(Math.min(...last)) };
}

function align(reference: ReferenceSlice, whole: Edit): Edit[] {
  const offset = whole.start;
  const ref = reference.text(whole.start, whole.end);
  const alt = whole.bases;
  const { from, lastState } = tracebackTable(ref, alt, gapOpenCosts(reference, whole));
  const edits: Edit[] = [];
  let i = ref.length;
  let j = alt.length;
  let state = lastState;
  let gapEndI = i;
  let gapEndJ = j;
  while (i > 0 || j > 0) {
    const source = from[3 * (i * (alt.length + 1) + j) + state]!;
    if (state !== INSERTED) i--;
    if (state !== DELETED) j--;
    const isDifference = state === PAIRED ? ref[i] !== alt[j] : source !== state;
    if (isDifference) edits.push(editOf(offset + i, offset + gapEndI, alt.slice(j, gapEndJ)));
    if (state === PAIRED || source !== state) {
      gapEndI = i;
      gapEndJ = j;
    }
    state = source;
  }
  return edits.reverse();
}

/**
 * The one spelling of a haplotype: the likeliest SNVs, insertions and deletions that turn the span into
 * `sequence`, each as far left as it goes. However a caller or an aligner wrote it, it comes out the same.
 */
export function spell(reference: ReferenceSlice, span: Span, sequence: string): Edit[] {
  const whole = trimmedEdit(reference, span, sequence);
  const replaced = reference.text(whole.start, whole.end);
  if (replaced === whole.bases) return [];
  const cells = replaced.length * whole.bases.length;
  const edits = cells <= 1 || cells > MAX_CELLS ? [whole] : align(reference, whole);
  let limit = span.start;
  return edits.map((edit) => {
    const shifted = shiftLeft(edit, reference, limit);
    limit = shifted.end;
    return shifted;
  });
}
