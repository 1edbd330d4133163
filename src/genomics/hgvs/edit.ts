import type { Allele } from '../../core/variants/variant.js';
import { reverseComplement } from '../sequence.js';

/**
 * The bases that an allele really changes, on one strand. 0-based with `end` excluded, so an insertion has
 * `start` equal to `end`. On the minus strand, the genome's base `p` has the position `-p - 1`.
 */
export interface Edit {
  start: number;
  end: number;
  deleted: string;
  inserted: string;
}

/** Reads the strand that an edit is on. */
export type ReadBases = (start: number, end: number) => string;

/** A normalised allele without its anchor base. An indel is at its leftmost place. */
export function editOf({ pos, ref, alt }: Allele): Edit {
  // The anchor follows the change only at the first base of a contig.
  const after = ref.length !== alt.length && pos === 1 && ref.at(-1) === alt.at(-1) ? 1 : 0;
  const before = after === 0 && ref.length !== alt.length && ref[0] === alt[0] ? 1 : 0;
  const deleted = ref.slice(before, ref.length - after);
  const start = pos - 1 + before;
  return { start, end: start + deleted.length, deleted, inserted: alt.slice(before, alt.length - after) };
}

export function onOtherStrand({ start, end, deleted, inserted }: Edit): Edit {
  return {
    start: 0 - end,
    end: 0 - start,
    deleted: reverseComplement(deleted),
    inserted: reverseComplement(inserted),
  };
}

/** HGVS's 3′ rule: of all the places in a repeat where an indel could be written, the last. */
export function shiftedToThreePrime(edit: Edit, read: ReadBases): Edit {
  const { start, end, deleted, inserted } = edit;
  if (deleted !== '' && inserted !== '') return edit;
  const moved = deleted || inserted;
  let steps = 0;
  for (let next; (next = read(end + steps, end + steps + 1)) !== 'N' && next === moved[steps % moved.length];)
    steps++;
  if (steps === 0) return edit;
  const rotated = moved.slice(steps % moved.length) + moved.slice(0, steps % moved.length);
  return {
    start: start + steps,
    end: end + steps,
    deleted: deleted && rotated,
    inserted: inserted && rotated,
  };
}

/** Whether a shifted insertion repeats the bases before it. */
export function isDuplication({ start, deleted, inserted }: Edit, read: ReadBases): boolean {
  return deleted === '' && read(start - inserted.length, start) === inserted;
}
