// One insertion or deletion has many names in papers: KIT's A502_Y503insAY is A502_Y503dup by HGVS.

const EDIT = /^([A-Z])(\d+)(?:_([A-Z]?)(\d+))?(DELINS|INS|DEL|DUP)([A-Z]*)$/;

/** The protein after a change as `foldChange` spells it. Undefined if the name is no such edit of this protein. */
export function editedProtein(protein: string, change: string): string | undefined {
  const [, firstResidue, first, lastResidue, last = first, edit, added = ''] = EDIT.exec(change) ?? [];
  const start = Number(first) - 1;
  const end = Number(last);
  if (!edit || protein[start] !== firstResidue || (lastResidue && protein[end - 1] !== lastResidue))
    return undefined;
  if (edit === 'DUP') return protein.slice(0, end) + protein.slice(start);
  if (edit !== 'INS') return protein.slice(0, start) + added + protein.slice(end);
  return added && end - start === 2
    ? protein.slice(0, start + 1) + added + protein.slice(start + 1)
    : undefined;
}

/** The first and the last residue that a change names. */
export function residuesOf(change: string): [number, number] | undefined {
  const [, first, last = first] = /^[A-Z*](\d+)(?:_[A-Z*]?(\d+))?/.exec(change) ?? [];
  return first ? [Number(first), Number(last)] : undefined;
}
