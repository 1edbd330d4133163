import type { ReferenceSlice, Span } from './sequence.js';

/** The reference from `start` to `end` (0-based, end excluded) replaced by `bases`. It has no anchor base. */
export interface Edit extends Span {
  bases: string;
  /** Equal for equal edits. */
  key: string;
}

export function editOf(start: number, end: number, bases: string): Edit {
  return { start, end, bases, key: `${start}-${end}${bases}` };
}

/** Bases gained; negative for a loss. */
export const lengthChange = ({ start, end, bases }: Edit): number => bases.length - (end - start);

export const isSnv = ({ start, end, bases }: Edit): boolean => bases.length === 1 && end - start === 1;

export const byPosition = (a: Edit, b: Edit): number =>
  a.start - b.start || a.end - b.end || (a.bases < b.bases ? -1 : a.bases > b.bases ? 1 : 0);

/** Whether two edits cannot be on one haplotype. Two gaps at one place are two lengths of one repeat. */
export function conflict(a: Edit, b: Edit): boolean {
  return (a.start < b.end && b.start < a.end) || (a.start === b.start && !isSnv(a) && !isSnv(b));
}

/** `edits` with `added` in place of those that they conflict with, in order. */
export function withEdits(edits: readonly Edit[], added: readonly Edit[]): Edit[] {
  return [...edits.filter((edit) => !added.some((other) => conflict(edit, other))), ...added].sort(
    byPosition,
  );
}

export function withoutEdits(edits: readonly Edit[], removed: readonly Edit[]): Edit[] {
  return edits.filter((edit) => !removed.some(({ key }) => key === edit.key));
}

/** The span's sequence after the edits, which must be in order and inside it. */
export function applyEdits(reference: ReferenceSlice, span: Span, edits: readonly Edit[]): string {
  let text = '';
  let position = span.start;
  for (const { start, end, bases } of edits) {
    text += reference.text(position, start) + bases;
    position = end;
  }
  return text + reference.text(position, span.end);
}

/** Moves a plain insertion or deletion as far left as it can go, but not before `limit`. */
export function shiftLeft(edit: Edit, reference: ReferenceSlice, limit = reference.start): Edit {
  let { start, end, bases } = edit;
  if (bases && end > start) return edit;
  while (start > limit && reference.at(start - 1) === (bases ? bases.at(-1) : reference.at(end - 1))) {
    if (bases) bases = reference.at(start - 1) + bases.slice(0, -1);
    start--;
    end--;
  }
  return start === edit.start ? edit : editOf(start, end, bases);
}

/** The one edit that turns the span into `sequence`, without the bases that the two share at either end. */
export function trimmedEdit(reference: ReferenceSlice, { start, end }: Span, sequence: string): Edit {
  let from = 0;
  let to = sequence.length;
  while (to > 0 && end > start && sequence[to - 1] === reference.at(end - 1)) {
    to--;
    end--;
  }
  while (from < to && start < end && sequence[from] === reference.at(start)) {
    from++;
    start++;
  }
  return editOf(start, end, sequence.slice(from, to));
}

/** Neighbouring edits of one haplotype as a single replacement. */
export function joinEdits(reference: ReferenceSlice, edits: readonly Edit[]): Edit {
  if (edits.length === 1) return edits[0]!;
  const span = { start: edits[0]!.start, end: edits.at(-1)!.end };
  return trimmedEdit(reference, span, applyEdits(reference, span, edits));
}
