import { InputError } from '../../core/errors.js';
import { limitBytes, MEGABYTE, peek, readBytes, type FileSource } from './bytes.js';
import { csvOptions, opensQuote, plainCells } from './cells.js';
import { splitLines, type LineBatch, type LineOptions } from './lines.js';
import { RowList, tidyCells, type Row, type TableLimits } from './row-list.js';

export type { Row } from './row-list.js';

export interface RowOptions extends Partial<TableLimits> {
  /** Whether a row looks as the format's rows do. The separator under which most rows fit is the file's. */
  fits?: (cells: string[], separator: string) => boolean;
  /** In place of `fits`, for a table of free text: how many fields a row names as its header. */
  fieldsNamed?: (cells: string[]) => number;
}

export const MAX_TABLE_BYTES = 64 * MEGABYTE;
/** Empty ones too: a spreadsheet may write all its 1,048,576. */
export const MAX_TABLE_ROWS = 2_000_000;
export const MAX_ROW_BYTES = MEGABYTE;

/** In order of preference. A space stands for any run of white space. */
const SEPARATORS = ['\t', ';', ',', '|', ' '];
const SAMPLED_LINES = 200;
const SAMPLED_CHARACTERS = 10_000;
/** Excel reads this first line as the file's separator. */
const SEPARATOR_HINT = /^"?sep=([^"])"?\s*$/i;

/** A line that opens with `#`. A spreadsheet's `#N/A` or `#REF!` is a value that was lost, and is not passed over. */
export const isComment = (cell = ''): boolean =>
  cell.startsWith('#') && !/^#(N\/A|Н\/Д|[A-ZА-Я/0]+[!?])$/.test(cell);

export const isTotal = (cell = ''): boolean => /^(total|итого|всего):?$/i.test(cell);

/** Headings, titles and cells all hold spaces, so spaces part a header only where nothing else does. */
function headerScore(line: string, separator: string, count: number): number {
  if (separator === ' ') return /[\t;,|]/.test(line) ? 0 : Math.min(count, 1.5);
  return count;
}

function chooseSeparator(
  lines: string[],
  { fits = (cells) => cells.length > 1, fieldsNamed }: RowOptions,
): string {
  const filled = lines.filter((line) => /[^\s;,|]/.test(line));
  // From all over the file, since a long preamble says nothing about the rows.
  const step = Math.ceil(filled.length / SAMPLED_LINES);
  const sample = filled
    .filter((_, index) => index < SAMPLED_LINES || index % step === 0)
    .map((line) => line.slice(0, SAMPLED_CHARACTERS))
    .map((line) => line.replace(/"([^"]*)"/g, (_, quoted: string) => quoted.replace(/[\s;,|]/g, '')));
  const scores = SEPARATORS.map((separator) => {
    const cellsOf = (line: string) => tidyCells(plainCells(line, separator));
    return fieldsNamed
      ? Math.max(0, ...sample.map((line) => headerScore(line, separator, fieldsNamed(cellsOf(line)))))
      : sample.filter((line) => fits(cellsOf(line), separator)).length;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? '\t';
}

/** In pieces, between which a server can answer other requests. */
async function* pieces(lines: string[]): AsyncIterable<{ piece: string[]; firstLine: number }> {
  for (let from = 0, to = 0; from < lines.length; from = to) {
    for (let size = 0; to < lines.length && size < MEGABYTE / 4; to++) size += lines[to]!.length + 1;
    yield { piece: lines.slice(from, to), firstLine: from + 1 };
    await new Promise(setImmediate);
  }
}

async function addQuotedRows(lines: string[], separator: string, file: string, rows: RowList): Promise<void> {
  const [{ parse, CsvError }, { pipeline }] = await Promise.all([
    import('csv-parse'),
    import('node:stream/promises'),
  ]);
  let line = 1;
  const parser = parse({
    ...csvOptions(separator),
    max_record_size: MAX_ROW_BYTES,
    on_record: (cells: string[], { lines: lastLine }) => {
      rows.add(separator === ' ' ? cells.filter(Boolean) : cells, line);
      line = lastLine + 1;
      return null;
    },
  });
  async function* text() {
    for await (const { piece } of pieces(lines)) yield `${piece.join('\n')}\n`;
  }
  await pipeline(text, parser.resume()).catch((error: unknown) => {
    throw error instanceof CsvError ? new InputError('decoding:openQuote', { file, line }) : error;
  });
}

async function addTextRows(
  bytes: AsyncIterable<Buffer>,
  file: string,
  options: RowOptions,
  rows: RowList,
): Promise<void> {
  const lines: string[] = [];
  for await (const batch of splitLines(bytes, file, MAX_ROW_BYTES)) {
    for (const line of batch.lines) lines.push(line);
    if (lines.length > MAX_TABLE_ROWS)
      throw new InputError('decoding:tooManyRows', { file, limit: MAX_TABLE_ROWS });
  }
  const hint = SEPARATOR_HINT.exec(lines[0] ?? '')?.[1];
  if (hint) lines[0] = '';
  const separator = hint ?? chooseSeparator(lines, options);
  const hasQuotedCell = (line: string) => line.includes('"') && plainCells(line, separator).some(opensQuote);
  if (lines.some(hasQuotedCell)) return addQuotedRows(lines, separator, file, rows);
  for await (const { piece, firstLine } of pieces(lines))
    piece.forEach((line, index) => rows.add(plainCells(line, separator), firstLine + index));
}

const isZip = (head: Buffer): boolean => head.toString('latin1', 0, 4) === 'PK\x03\x04';
const isOldExcel = (head: Buffer): boolean => head.toString('hex', 0, 4) === 'd0cf11e0';

async function rowsOfBytes(
  bytes: AsyncIterable<Buffer>,
  file: string,
  options: RowOptions = {},
): Promise<Row[]> {
  const { head, chunks } = await peek(limitBytes(bytes, file, options.maxBytes ?? MAX_TABLE_BYTES));
  if (isOldExcel(head)) throw new InputError('decoding:oldExcel', { file });
  const rows = new RowList(file, options.maxRows ?? MAX_TABLE_ROWS);
  if (isZip(head)) await (await import('./workbook.js')).readWorkbook(chunks, file, rows);
  else await addTextRows(chunks, file, options, rows);
  return rows.all;
}

/** As `readLines`, and of a workbook each row as a line with tabs. */
export async function* readLinesOrSheet(
  source: FileSource,
  options: LineOptions = {},
): AsyncIterable<LineBatch> {
  const { head, chunks } = await peek(readBytes(source, options));
  if (!isZip(head) && !isOldExcel(head)) return yield* splitLines(chunks, source.name, options.maxLineBytes);
  let batch: LineBatch = { lines: [], firstLine: 1 };
  for (const { cells, line } of await rowsOfBytes(chunks, source.name)) {
    if (line !== batch.firstLine + batch.lines.length) {
      if (batch.lines.length > 0) yield batch;
      batch = { lines: [], firstLine: line };
    }
    batch.lines.push(cells.map((cell) => cell.replace(/[\t\r\n]/g, ' ')).join('\t'));
  }
  yield batch;
}

/** For telling a file's kind. None if it cannot be read: its own reader says why. */
export async function firstLines(source: FileSource, count: number): Promise<string[]> {
  const lines: string[] = [];
  let lineCount = 0;
  try {
    for await (const batch of readLinesOrSheet(source)) {
      lines.push(...batch.lines.filter((line) => line.trim() !== '').slice(0, count - lines.length));
      if ((lineCount += batch.lines.length) >= count) break;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return lines.map((line) => line.slice(0, SAMPLED_CHARACTERS));
}

/** The rows that hold anything, from delimited text with any usual separator or from an XLSX workbook. */
export function readRows(source: FileSource, options: RowOptions = {}): Promise<Row[]> {
  return rowsOfBytes(readBytes(source), source.name, options);
}
