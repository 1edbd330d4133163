// The libraries that read XLSX fill the whole rectangle of a sheet, so that one far cell exhausts the memory, and
// drop both a cell's error and the zeros that its format shows.
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';
import { numberFormat, plainNumber, type NumberFormat } from './number-formats.js';
import type { RowList } from './row-list.js';
import { visitXml } from './xml.js';
import { openZip, type Zip } from './zip.js';

export const MAX_WORKBOOK_UNPACKED_BYTES = 128 * MEGABYTE;
/** Excel's own limits. */
const MAX_COLUMNS = 16_384;
const MAX_STYLES = 65_536;
const MAX_PARTS = 10_000;

interface Book {
  sheets: string[];
  strings: string[];
  formats: NumberFormat[];
}

/** Gathers the text of a string or a cell, without its formula and its phonetic guide. */
class TextRuns {
  private gathered = '';
  private isInText = false;
  private isInGuide = false;

  cross(name: string, isOpening: boolean): void {
    if (name === 'rPh') this.isInGuide = isOpening;
    else if (name === 't' || name === 'v') this.isInText = isOpening;
  }

  readonly text = (text: string): void => {
    if (this.isInText && !this.isInGuide) this.gathered += text;
  };

  take(): string {
    const text = this.gathered;
    this.gathered = '';
    // A control character is written as `_x000D_`.
    return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) =>
      String.fromCharCode(parseInt(code, 16) || 0xfffd),
    );
  }
}

async function readStrings(zip: Zip, path: string, rows: RowList): Promise<string[]> {
  const strings: string[] = [];
  const runs = new TextRuns();
  await visitXml(zip.read(path), {
    open: (name) => runs.cross(name, true),
    text: runs.text,
    close(name) {
      runs.cross(name, false);
      if (name === 'si') rows.checkCells(strings.push(runs.take()));
    },
  });
  return strings;
}

async function readFormats(zip: Zip, path: string, isFrom1904: boolean): Promise<NumberFormat[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const formats: NumberFormat[] = [];
  let section = '';
  await visitXml(zip.read(path), {
    open(name, attributes) {
      if (name === 'numFmts' || name === 'cellXfs') section = name;
      else if (section === 'numFmts' && codes.size < MAX_STYLES) {
        const { numFmtId, formatCode } = attributes();
        // The parser leaves an attribute's entities as they are.
        codes.set(numFmtId, formatCode?.replaceAll('&quot;', '"'));
      } else if (section === 'cellXfs' && name === 'xf' && formats.length < MAX_STYLES) {
        const { numFmtId } = attributes();
        formats.push(numberFormat(Number(numFmtId), codes.get(numFmtId), isFrom1904));
      }
    },
    close: (name) => void (name === section && (section = '')),
  });
  return formats;
}

async function readBook(zip: Zip, rows: RowList): Promise<Book> {
  const parts: { id?: string; type: string; path: string }[] = [];
  await visitXml(zip.read('xl/_rels/workbook.xml.rels'), {
    open(_, attributes) {
      const { Id: id, Type: type = '', Target } = attributes();
      if (Target && parts.push({ id, type, path: posix.resolve('/xl', Target).slice(1) }) > MAX_PARTS)
        throw new Error('The workbook has too many parts');
    },
  });
  const pathsById = new Map(parts.map(({ id, path }) => [id, path]));
  const sheets = new Set<string>();
  let isFrom1904 = false;
  await visitXml(zip.read('xl/workbook.xml'), {
    open(name, attributes) {
      if (name === 'workbookPr') isFrom1904 = /^(1|true)$/.test(attributes().date1904 ?? '');
      if (name !== 'sheet' || /hidden/i.test(attributes().state ?? '')) return;
      const path = pathsById.get(Object.entries(attributes()).find(([key]) => key.endsWith(':id'))?.[1]);
      if (!path || !zip.names.includes(path)) throw new Error('A sheet is missing');
      sheets.add(path);
    },
  });
  if (sheets.size === 0) throw new Error('The workbook has no sheet');
  const pathOf = (kind: string) =>
    parts.find(({ type }) => type.endsWith(`/${kind}`))?.path ?? `xl/${kind}.xml`;
  return {
    sheets: [...sheets],
    strings: await readStrings(zip, pathOf('sharedStrings'), rows),
    formats: await readFormats(zip, pathOf('styles'), isFrom1904),
  };
}

function cellText(stored: string, type: string, style: number, { strings, formats }: Book): string {
  if (stored === '') return '';
  if (type === 'b') return String(stored === '1');
  if (type === 'n' && Number.isFinite(Number(stored))) return (formats[style] ?? plainNumber)(Number(stored));
  const text = type === 's' ? strings[Number(stored)] : stored;
  if (text === undefined) throw new Error('A cell names a string that is not there');
  return text;
}

/** 0-based, from an address such as `AB12`. */
function columnOf(address: string): number {
  let column = 0;
  for (const letter of /^[A-Z]*/.exec(address)?.[0] ?? '') column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}

function readSheet(zip: Zip, path: string, book: Book, rows: RowList): Promise<void> {
  const runs = new TextRuns();
  let cells: string[] = [];
  let line = 0;
  let column = -1;
  let type = 'n';
  let style = 0;
  return visitXml(zip.read(path), {
    open(name, attributes) {
      if (name === 'row') {
        line = Number(attributes().r) || line + 1;
        column = -1;
      } else if (name === 'c') {
        const { r, t = 'n', s = 0 } = attributes();
        column = r ? columnOf(r) : column + 1;
        type = t;
        style = Number(s);
        if (column < cells.length || column >= MAX_COLUMNS) throw new Error('A cell is out of place');
      } else runs.cross(name, true);
    },
    text: runs.text,
    close(name) {
      if (name === 'c') {
        const text = cellText(runs.take(), type, style, book);
        while (text && cells.length <= column) cells.push(cells.length === column ? text : '');
      } else if (name === 'row') {
        rows.add(cells, line);
        cells = [];
      } else runs.cross(name, false);
    },
  });
}

/** Adds the rows of the first visible sheet that holds anything, as text. Dates become ISO dates. */
export async function readWorkbook(bytes: AsyncIterable<Buffer>, file: string, rows: RowList): Promise<void> {
  const packed = await buffer(bytes);
  try {
    const zip = await openZip(packed, file, MAX_WORKBOOK_UNPACKED_BYTES);
    const book = await readBook(zip, rows);
    for (const path of book.sheets) if (rows.all.length === 0) await readSheet(zip, path, book, rows);
  } catch (cause) {
    throw cause instanceof InputError ? cause : new InputError('decoding:badWorkbook', { file }, { cause });
  }
}
