import { InputError } from '../../core/errors.js';
import { MEGABYTE, peek, readBytes, type FileSource } from './bytes.js';
import { splitLines } from './lines.js';

export interface Row {
  /** Trimmed, without the empty cells at the end. */
  cells: string[];
  /** The 1-based line of a text file, or row of a sheet. */
  line: number;
}

export interface RowOptions {
  /** The most that the file may hold once unpacked. */
  maxBytes?: number;
  /** Whether a row looks as the format's rows do. The separator under which most rows fit is the file's. */
  fits?: (cells: string[]) => boolean;
}

export const MAX_TABLE_BYTES = 64 * MEGABYTE;
export const MAX_TABLE_ROWS = 2_000_000;
const MAX_ROW_BYTES = MEGABYTE;

/** In order of preference. A space stands for any run of white space. */
const SEPARATORS = ['\t', ';', ',', '|', ' '];
const SAMPLED_LINES = 200;
/** Excel reads this first line as the file's separator. */
const SEPARATOR_HINT = /^"?sep=(.)"?\s*$/i;

export function splitCells(line: string, separator: string): string[] {
  return separator === ' ' ? line.trim().split(/\s+/) : line.split(separator);
}

function tidy(cells: string[]): string[] {
  const trimmed = cells.map((cell) => cell.trim());
  while (trimmed.at(-1) === '') trimmed.pop();
  return trimmed;
}

function chooseSeparator(lines: string[], fits: (cells: string[]) => boolean): string {
  const filled = lines.filter((line) => line.trim() !== '');
  // From all over the file, since a long preamble says nothing about the rows.
  const step = Math.ceil(filled.length / SAMPLED_LINES);
  const sample = filled
    .filter((_, index) => index < SAMPLED_LINES || index % step === 0)
    .map((line) => line.replace(/"([^"]*)"/g, (_, quoted: string) => quoted.replace(/[\s;,|]/g, '')));
  const scores = SEPARATORS.map(
    (separator) => sample.filter((line) => fits(tidy(splitCells(line, separator)))).length,
  );
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? '\t';
}

async function quotedRows(lines: string[], separator: string, file: string): Promise<Row[]> {
  const { parse, CsvError } = await import('csv-parse/sync');
  const rows: Row[] = [];
  let line = 1;
  try {
    parse(lines.join('\n'), {
      delimiter: separator === ' ' ? [' ', '\t'] : separator,
      record_delimiter: '\n',
      relax_quotes: true,
      relax_column_count: true,
      ltrim: separator !== '\t' && separator !== ' ',
      on_record: (cells: string[], { lines: lastLine }) => {
        rows.push({ cells: separator === ' ' ? cells.filter(Boolean) : cells, line });
        line = lastLine + 1;
        return null;
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? new InputError('decoding:openQuote', { file, line }) : error;
  }
  return rows;
}

async function textRows(bytes: AsyncIterable<Buffer>, file: string, options: RowOptions): Promise<Row[]> {
  const lines: string[] = [];
  for await (const batch of splitLines(bytes, file, MAX_ROW_BYTES)) {
    for (const line of batch.lines) lines.push(line);
    if (lines.length > MAX_TABLE_ROWS)
      throw new InputError('decoding:tooManyRows', { file, limit: MAX_TABLE_ROWS });
  }
  const hint = SEPARATOR_HINT.exec(lines[0] ?? '')?.[1];
  if (hint) lines[0] = '';
  const separator = hint ?? chooseSeparator(lines, options.fits ?? ((cells) => cells.length > 1));
  const opensQuote = (line: string) =>
    line.includes('"') && splitCells(line, separator).some((cell) => cell.trimStart().startsWith('"'));
  if (lines.some(opensQuote)) return quotedRows(lines, separator, file);
  return lines.map((line, index) => ({ cells: splitCells(line, separator), line: index + 1 }));
}

export const isZip = (head: Buffer): boolean => head.toString('latin1', 0, 4) === 'PK\x03\x04';
const isOldExcel = (head: Buffer) => head.toString('hex', 0, 4) === 'd0cf11e0';

/** The rows that hold anything, from delimited text with any usual separator or from an XLSX workbook. */
export async function readRows(source: FileSource, options: RowOptions = {}): Promise<Row[]> {
  const file = source.name;
  const { head, chunks } = await peek(readBytes(source, { maxBytes: options.maxBytes ?? MAX_TABLE_BYTES }));
  if (isOldExcel(head)) throw new InputError('decoding:oldExcel', { file });
  const rows = isZip(head)
    ? await (await import('./workbook.js')).workbookRows(chunks, file)
    : await textRows(chunks, file, options);
  for (const row of rows) row.cells = tidy(row.cells);
  return rows.filter(({ cells }) => cells.length > 0);
}
