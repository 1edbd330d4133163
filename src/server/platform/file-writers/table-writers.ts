// A table as TSV, CSV or XLSX, streamed. In all three, a person's text stays text.
import type { Readable } from 'node:stream';
import { InputError } from '../../../core/errors.js';
import { plainText } from '../../../core/format/plain-text.js';
import { zipStream } from './zip.js';

export type Cell = string | number | boolean | null | undefined;

/** Rows in batches. The first row is the header. */
export type TableRows = AsyncIterable<Cell[][]> | Iterable<Cell[][]>;
export type TableFileFormat = 'tsv' | 'csv' | 'xlsx';

const XLSX_ROWS = 1_048_576;
const XLSX_CELL_LENGTH = 32_767;

/** A spreadsheet runs a cell that begins with one of these, unless an apostrophe comes first. */
const inert = (text: string): string => (/^\s*[=+\-@]./s.test(text) ? `'${text}` : text);

function tsvCell(cell: Cell): string {
  return typeof cell === 'string' ? inert(plainText(cell)).replace(/^"/, `'"`) : String(cell ?? '');
}

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A semicolon too, since a Russian Excel splits on it.
  return /[",;\t\r\n]/.test(cell) ? `"${inert(cell).replaceAll('"', '""')}"` : inert(cell);
}

async function* delimited(rows: TableRows, format: 'tsv' | 'csv'): AsyncGenerator<string> {
  // Without the mark, Excel reads a CSV as Windows-1251.
  if (format === 'csv') yield '\uFEFF';
  const line =
    format === 'csv'
      ? (row: Cell[]) => `${row.map(csvCell).join(',')}\r\n`
      : (row: Cell[]) => `${row.map(tsvCell).join('\t')}\n`;
  for await (const batch of rows) yield batch.map(line).join('');
}

function columnLetters(index: number): string {
  return (
    (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  );
}

/** An inline string is never a formula, and never turned into a date or a number. */
function xlsxCell(cell: Cell, place: string): string {
  if (cell == null) return '';
  if (typeof cell !== 'string')
    return `<c r="${place}"${typeof cell === 'boolean' ? ' t="b"' : ''}><v>${Number(cell)}</v></c>`;
  const fitted = cell.length > XLSX_CELL_LENGTH ? `${cell.slice(0, XLSX_CELL_LENGTH - 1)}…` : cell;
  const text = fitted
    .replace(/(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/gu, '')
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `<c r="${place}" t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const SPREADSHEET_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

async function* sheet(rows: TableRows): AsyncGenerator<string> {
  const frozenHeader =
    '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" state="frozen"/></sheetView></sheetViews>';
  yield `${XML}<worksheet xmlns="${SCHEMAS}/spreadsheetml/2006/main">${frozenHeader}<sheetData>`;
  let count = 0;
  const rowXml = (row: Cell[]) =>
    `<row r="${++count}">${row.map((cell, index) => xlsxCell(cell, columnLetters(index) + count)).join('')}</row>`;
  for await (const batch of rows) {
    if (count + batch.length > XLSX_ROWS)
      throw new InputError('server:export.tooManyRows', { limit: XLSX_ROWS - 1 });
    yield batch.map(rowXml).join('');
  }
  yield '</sheetData></worksheet>';
}

/** The five parts of the smallest workbook. The libraries that write one hold it all in memory. */
function workbook(rows: TableRows): Readable {
  const relation = (type: string, target: string) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">` +
    `<Relationship Id="rId1" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}"/></Relationships>`;
  const parts = {
    '[Content_Types].xml':
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      `<Override PartName="/xl/workbook.xml" ContentType="${SPREADSHEET_TYPE}.sheet.main+xml"/>` +
      `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${SPREADSHEET_TYPE}.worksheet+xml"/></Types>`,
    '_rels/.rels': relation('officeDocument', 'xl/workbook.xml'),
    'xl/_rels/workbook.xml.rels': relation('worksheet', 'worksheets/sheet1.xml'),
    'xl/workbook.xml':
      `<workbook xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships">` +
      '<sheets><sheet name="Varya" sheetId="1" r:id="rId1"/></sheets></workbook>',
  };
  return zipStream([
    ...Object.entries(parts).map(([name, xml]) => ({ name, open: () => [XML + xml] })),
    { name: 'xl/worksheets/sheet1.xml', open: () => sheet(rows) },
  ]);
}

export function writeTable(rows: TableRows, format: TableFileFormat): AsyncIterable<string | Uint8Array> {
  return format === 'xlsx' ? workbook(rows) : delimited(rows, format);
}
