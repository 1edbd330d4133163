import { once } from 'node:events';
import stringWidth from 'string-width';
import type { Page } from '../../core/contract/common.js';
import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { escapeControls, plainText } from '../../core/format/plain-text.js';
import { EMPTY_VALUE } from '../../core/format/values.js';
import { allPages } from '../../core/sdk/lookups.js';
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

const textOf = <Row>(column: TableColumn<Row>, row: Row) =>
  plainText(column.text?.(row) ?? String(column.value(row) ?? EMPTY_VALUE));

export function alignedLines<Row>(rows: Row[], columns: TableColumn<Row>[]): string[] {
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

type Cell = string | number | boolean | null;

/** Any value of the API as one cell: a list is joined, and an object goes by its name. */
export function cellOf(value: unknown): Cell {
  if (value == null) return null;
  if (typeof value !== 'object') return value as Cell;
  if (Array.isArray(value)) return value.map(cellOf).join(', ');
  const { name, email } = value as { name?: string; email?: string };
  return name ?? email ?? JSON.stringify(value);
}

/** `--columns` may name the usual columns, and any other field of the rows. */
function chosenColumns<Row>(
  { options }: Context,
  usual: TableColumn<Row>[],
  example: Row | undefined,
): TableColumn<Row>[] {
  const known = [...new Set([...usual.map(({ key }) => key), ...Object.keys(example ?? {})])];
  const columnOf = (key: string): TableColumn<Row> => {
    if (example && !known.includes(key))
      throw new InputError('cli:table.noColumn', { key, known: known.join(', ') });
    return (
      usual.find((column) => column.key === key) ?? {
        key,
        label: key,
        value: (row) => cellOf(row[key as keyof Row]),
      }
    );
  };
  return options.columns?.map(columnOf) ?? usual;
}

function asJson<Row>({ options }: Context, row: Row, columns: TableColumn<Row>[]): unknown {
  return options.columns
    ? Object.fromEntries(columns.map((column) => [column.key, column.value(row) ?? null]))
    : row;
}

const tsvCell = <Row>(column: TableColumn<Row>, row: Row) => plainText(String(column.value(row) ?? ''));
const tsvHeader = <Row>(columns: TableColumn<Row>[]) => columns.map(({ key }) => key).join('\t');
const tsvLine = <Row>(columns: TableColumn<Row>[], row: Row) =>
  columns.map((column) => tsvCell(column, row)).join('\t');

/** Aligned on a terminal, TSV in a pipe, and the rows themselves with `--json`. */
export function printTable<Row>(context: Context, rows: Row[], usual: TableColumn<NoInfer<Row>>[]): void {
  const columns = chosenColumns(context, usual, rows[0]);
  if (context.options.json)
    return context.print(
      JSON.stringify(
        rows.map((row) => asJson(context, row, columns)),
        null,
        2,
      ),
    );
  if (process.stdout.isTTY) return alignedLines(rows, columns).forEach(context.print);
  context.print(tsvHeader(columns));
  for (const row of rows) context.print(tsvLine(columns, row));
}

/** Waits for a slow reader, so that a table of any length takes little memory. */
export async function writeOut({ signal }: Context, chunk: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(chunk)) await once(process.stdout, 'drain', { signal });
}

/** As `printTable`, for a whole list of the server's. A pipe gets each page as it comes. */
export async function printPages<Row>(
  context: Context,
  fetchPage: (page: { page: number; page_size: number }) => Promise<Page<Row>>,
  usual: TableColumn<NoInfer<Row>>[],
): Promise<void> {
  if (process.stdout.isTTY) return printTable(context, await allPages(fetchPage), usual);
  const { json } = context.options;
  let columns: TableColumn<Row>[] | undefined;
  for (let page = 1, printed = 0; ; page++) {
    context.signal.throwIfAborted();
    const { count, results } = await fetchPage({ page, page_size: LIMITS.pageSize });
    const shown = (columns ??= chosenColumns(context, usual, results[0]));
    const lines = results.map((row) =>
      json
        ? `${printed++ > 0 ? ',' : ''}\n${escapeControls(JSON.stringify(asJson(context, row, shown)))}`
        : `${tsvLine(shown, row)}\n`,
    );
    await writeOut(context, (page > 1 ? '' : json ? '[' : `${tsvHeader(shown)}\n`) + lines.join(''));
    if (results.length === 0 || page * LIMITS.pageSize >= count)
      return json ? context.print('\n]') : undefined;
  }
}

/** One object: a line for each field, or the object itself with `--json`. */
export function printRecord<Row>(context: Context, row: Row, usual: TableColumn<NoInfer<Row>>[]): void {
  const columns = chosenColumns(context, usual, row);
  if (context.options.json) return context.print(JSON.stringify(asJson(context, row, columns), null, 2));
  const width = Math.max(...columns.map(({ label }) => stringWidth(label)));
  for (const column of columns) {
    const label = column.label + ' '.repeat(width - stringWidth(column.label));
    context.print(
      process.stdout.isTTY ? label + GAP + textOf(column, row) : `${column.key}\t${tsvCell(column, row)}`,
    );
  }
}

/** For a change with nothing to show: a script gets the server's answer, and a person a sentence. */
export function printDone(context: Context, answer: object, sentence: string): void {
  if (context.options.json) context.print(JSON.stringify(answer, null, 2));
  context.say(sentence);
}
