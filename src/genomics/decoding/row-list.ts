import { InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';

export interface Row {
  /** Trimmed, without the empty cells at the end. */
  cells: string[];
  /** The 1-based line of a text file, or row of a sheet. */
  line: number;
}

export interface TableLimits {
  /** The most that the file may hold once unpacked. */
  maxBytes: number;
  /** Rows that hold anything. */
  maxRows: number;
}

export const MAX_TABLE_CELLS = 8_000_000;
/** A workbook's cells may all name one long string, so its size does not bound its text. */
const MAX_TABLE_CHARACTERS = 64 * MEGABYTE;
/** Room for a title, a header and remarks, which the limit on a format's rows does not count. */
const OTHER_ROWS = 1000;

export function tidyCells(cells: string[]): string[] {
  const trimmed = cells.map((cell) => cell.trim());
  while (trimmed.at(-1) === '') trimmed.pop();
  return trimmed;
}

/** Keeps the rows that hold anything, and refuses a table as soon as it passes a limit. */
export class RowList {
  readonly all: Row[] = [];
  private cellCount = 0;
  private characters = 0;

  constructor(
    private readonly file: string,
    private readonly maxRows: number,
  ) {}

  add(written: string[], line: number): void {
    const { file, maxRows } = this;
    for (const cell of written) this.characters += cell.length;
    if (this.characters > MAX_TABLE_CHARACTERS)
      throw new InputError('decoding:tooLarge', { file, megabytes: MAX_TABLE_CHARACTERS / MEGABYTE });
    const cells = tidyCells(written);
    if (cells.length === 0) return;
    this.checkCells((this.cellCount += written.length));
    if (this.all.push({ cells, line }) > maxRows + OTHER_ROWS)
      throw new InputError('decoding:tooManyRows', { file, limit: maxRows });
  }

  checkCells(count: number): void {
    if (count > MAX_TABLE_CELLS)
      throw new InputError('decoding:tooManyCells', { file: this.file, limit: MAX_TABLE_CELLS });
  }
}
