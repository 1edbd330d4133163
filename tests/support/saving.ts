// The ways in which people and spreadsheets save one table.
import { gzipSync } from 'node:zlib';
import type { Cell } from './readers.js';
import { windows1251, workbook } from './text-files.js';

const iso = (date: Date) => date.toISOString().slice(0, 10);
const dayNumber = (date: Date) => date.getTime() / 86_400_000 + 25_569;

/** Each choice with its options. The first is the plain one. */
export const WAYS = {
  encoding: {
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
    'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'Windows-1251': windows1251,
  },
  end: { LF: '\n', CRLF: '\r\n', CR: '\r' },
  separator: { tabs: '\t', commas: ',', semicolons: ';', spaces: ' ', XLSX: null },
  decimal: { 'decimal points': '.', 'decimal commas': ',' },
  language: { 'English headers': 'english', 'Russian headers': 'russian' },
  letters: {
    'headers as usual': (text) => text,
    'upper-case headers': (text) => text.toUpperCase(),
    'lower-case headers': (text) => text.toLowerCase(),
  },
  order: {
    'columns as usual': (cells) => cells,
    'columns reversed': (cells) => cells.toReversed(),
    'the first column last': (cells) => [...cells.slice(1), cells[0]],
  },
  title: {
    'no title': [],
    'a title': [['Exported by the laboratory']],
    'a Russian title': [['Выгрузка за март'], []],
  },
  gaps: { 'no empty rows': false, 'empty rows': true },
  date: {
    'ISO dates': iso,
    'DD.MM.YYYY': (date) => iso(date).split('-').reverse().join('.'),
    'spreadsheet dates': dayNumber,
  },
  packing: { unpacked: (bytes) => bytes, gzip: gzipSync },
};

/** `names` are the options that differ from the plain ones. */
export function save(table, ...names: string[]): Buffer {
  const way = Object.fromEntries(
    Object.entries(WAYS).map(([choice, options]) => [
      choice,
      options[names.find((name) => name in options) ?? Object.keys(options)[0]],
    ]),
  );
  const header = [...table[way.language].map(way.letters), ...(table.names ?? [])];
  const spelt = (cell: Cell) => (cell instanceof Date ? way.date(cell) : cell);
  const body = [header, ...table.rows].map((cells) => way.order(cells.map(spelt)));
  const rows = [
    ...way.title,
    ...(table.preamble ?? []).map((line) => [line]),
    ...body.flatMap((cells) => (way.gaps ? [cells, [], cells.map(() => '')] : [cells])),
  ];
  if (way.separator === null) return way.packing(workbook(rows));
  const written = (cell) => {
    const text = String(cell).replace(/^([<>=]*\d+)\.(\d+)$/, `$1${way.decimal}$2`);
    return text.includes(way.separator) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const text = rows.map((cells) => cells.map(written).join(way.separator) + way.end).join('');
  return way.packing(way.encoding(text));
}
