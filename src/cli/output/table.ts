import stringWidth from 'string-width';
import { plainText } from '../../core/format/plain-text.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import type { Context } from '../context.js';

export interface TableColumn<Row> {
  /** The TSV header, which is never translated. */
  key: string;
  label: string;
  /** The value for a script. */
  value(row: Row): string | number | boolean | null | undefined;
  /** The value for a person, where that differs. */
  text?(row: Row): string;
  isNumeric?: boolean;
}

const GAP = '  ';

export function alignedLines<Row>(rows: Row[], columns: TableColumn<Row>[]): string[] {
  const textOf = (column: TableColumn<Row>, row: Row) =>
    plainText(column.text?.(row) ?? String(column.value(row) ?? EMPTY_VALUE));
  const grid = [
    columns.map(({ label }) => label),
    ...rows.map((row) => columns.map((column) => textOf(column, row))),
  ];
  const widths = columns.map((_, index) =>
    grid.reduce((width, cells) => Math.max(width, stringWidth(cells[index] ?? '')), 0),
  );
  const pad = (cell: string, index: number) => {
    const space = ' '.repeat((widths[index] ?? 0) - stringWidth(cell));
    return columns[index]?.isNumeric ? space + cell : cell + space;
  };
  return grid.map((cells) => cells.map(pad).join(GAP).trimEnd());
}

/** Aligned on a terminal, TSV in a pipe, and the rows themselves with `--json`. */
export function printTable<Row>(context: Context, rows: Row[], columns: TableColumn<Row>[]): void {
  if (context.options.json) return context.print(JSON.stringify(rows, null, 2));
  if (process.stdout.isTTY) return alignedLines(rows, columns).forEach(context.print);
  context.print(columns.map(({ key }) => key).join('\t'));
  for (const row of rows)
    context.print(columns.map((column) => plainText(String(column.value(row) ?? ''))).join('\t'));
}
