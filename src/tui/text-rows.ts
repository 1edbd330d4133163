// A text that is being edited, as the rows of a terminal. Places are offsets into the string.
import { widthOf } from './text.js';

/** `end` is past its last character. A line feed there belongs to no row. */
export interface TextRow {
  start: number;
  end: number;
}

/** Broken after a space where there is one, and with no character left out. */
export function rowsOf(text: string, width: number): TextRow[] {
  const rows: TextRow[] = [];
  let start = 0;
  let at = 0;
  let afterSpace = 0;
  let used = 0;
  for (const letter of text) {
    if (letter === '\n') {
      rows.push({ start, end: at });
      start = at + 1;
      used = 0;
    } else {
      if (used + widthOf(letter) > width && at > start) {
        const end = afterSpace > start ? afterSpace : at;
        rows.push({ start, end });
        start = end;
        used = widthOf(text.slice(start, at));
      }
      used += widthOf(letter);
      if (letter === ' ') afterSpace = at + 1;
    }
    at += letter.length;
  }
  return [...rows, { start, end: text.length }];
}

export const rowAt = (rows: TextRow[], place: number): number =>
  rows.findLastIndex(({ start }) => start <= place);

/** The place in a row that is so many cells from its left edge, or the last one that the row has. */
export function placeInRow(text: string, rows: TextRow[], index: number, cells: number): number {
  const row = rows[index];
  if (!row) return index < 0 ? 0 : text.length;
  const letters = [...text.slice(row.start, row.end)];
  // The end of a wrapped row is the start of the next.
  if (rows[index + 1]?.start === row.end) letters.pop();
  while (widthOf(letters.join('')) > cells) letters.pop();
  return row.start + letters.join('').length;
}
