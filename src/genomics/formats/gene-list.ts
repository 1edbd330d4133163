import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Message } from '../../core/i18n/translate.js';
import type { FileSource } from '../decoding/bytes.js';
import { matchHeadings } from '../decoding/headers.js';
import { readRows, type Row } from '../decoding/rows.js';

export interface GivenGene {
  given: string;
  /** Where the file has one beside the symbol. It outlives a renaming. */
  hgncId: string | null;
}

export interface GivenGenes {
  genes: GivenGene[];
  warnings: Message[];
}

const HEADINGS = {
  symbol: [
    'Gene Symbol',
    'hgnc_symbol',
    'Approved symbol',
    'symbol',
    'gene',
    'genes',
    'gene name',
    'ген',
    'гены',
    'символ гена',
    'символ',
  ],
  hgncId: ['HGNC', 'hgnc_id'],
  // PanelApp's.
  entity: ['Entity Name'],
  type: ['Entity type'],
  rating: ['GEL_Status'],
} as const;
/** PanelApp's green is 3, and was 4 in early panels. */
const GREEN = 3;

const SYMBOL = /^(?:HGNC:\d+|[A-Za-z][\w.@/-]*)$/i;
const MONTH =
  '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)';
/** What spreadsheets make of MARCH1, SEPT9 or DEC1: a date in any of their spellings, or its serial number. */
const MANGLED = new RegExp(
  `^(?:\\d{1,2}[-./ ]${MONTH}\\p{L}*(?:[-./ ]\\d{2,4})?\\.?|${MONTH}[-. ]\\d{2}|\\d{1,4}[-./]\\d{1,2}[-./]\\d{1,4}|[34]\\d{4})$`,
  'iu',
);

const wordsOf = (text: string) => text.split(/[\s,;|"]+/).filter(Boolean);

function symbolsIn(text: string, where: { file: string; line: number; column: number }): string[] {
  const words = MANGLED.test(text) ? [text] : wordsOf(text);
  for (const word of words) {
    const facts = { ...where, value: plainText(word.slice(0, 40)) };
    if (MANGLED.test(word)) throw new InputError('review:geneList.date', facts);
    if (!SYMBOL.test(word) || word.length > LIMITS.nameLength)
      throw new InputError('review:geneList.notSymbol', facts);
  }
  return words;
}

/** Symbols are written in capitals, but for `orf`. A first line of other words, above such lines, is a title. */
function isTitle({ cells }: Row): boolean {
  const words = cells.flatMap(wordsOf);
  const isProse = (word: string) => !/\d/.test(word) && word !== word.toUpperCase();
  return (
    words.length > 1 &&
    (words.some((word) => /[^\p{ASCII}]{3}|:$/u.test(word)) || words.filter(isProse).length > 1)
  );
}

function looseGenes(rows: Row[], file: string): GivenGenes {
  const first = Math.max(
    0,
    rows.findIndex((row) => !isTitle(row)),
  );
  const genes = rows
    .slice(first)
    .flatMap(({ cells, line }) =>
      cells.flatMap((cell, at) => symbolsIn(cell, { file, line, column: at + 1 })),
    );
  return {
    genes: genes.map((given) => ({ given, hgncId: null })),
    warnings: rows.slice(0, first).map(({ cells, line }) => ({
      key: 'review:geneList.title',
      params: { file, line, text: plainText(cells.join(' ').slice(0, 80)) },
    })),
  };
}

function genesOfRows(all: Row[], file: string, isGreenOnly: boolean): GivenGenes {
  const headerAt = all.findIndex(({ cells }) => 'symbol' in matchHeadings(cells, HEADINGS));
  const header = all[headerAt]?.cells;
  const rows = all
    .slice(headerAt + 1)
    .filter(({ cells }) => !cells[0]!.startsWith('#') && cells.join() !== header?.join());
  if (!header || header.length === 1) return looseGenes(rows, file);

  const places = matchHeadings(header, HEADINGS);
  const found: GivenGenes = { genes: [], warnings: [] };
  for (const { cells, line } of rows) {
    const cell = (field: keyof typeof HEADINGS) => cells[places[field] ?? -1] ?? '';
    const leaveOut = (key: Message['key']) =>
      found.warnings.push({ key, params: { file, line, name: plainText(cell('entity') || cell('symbol')) } });
    if (cell('type') && cell('type').toLowerCase() !== 'gene') leaveOut('review:geneList.notGene');
    else if (isGreenOnly && cell('rating') && Number(cell('rating')) < GREEN)
      leaveOut('review:geneList.notGreen');
    else {
      const number = /^(?:HGNC:)?(\d+)$/i.exec(cell('hgncId'))?.[1];
      const symbols = symbolsIn(cell('symbol') || cell('entity'), {
        file,
        line,
        column: (places.symbol ?? 0) + 1,
      });
      const hgncId = number && symbols.length <= 1 ? `HGNC:${number}` : null;
      if (symbols.length === 0 && hgncId) symbols.push(hgncId);
      if (symbols.length === 0) leaveOut('review:geneList.noSymbol');
      for (const given of symbols) found.genes.push({ given, hgncId });
    }
  }
  return found;
}

/** Symbols alone, a table with a column of them, or PanelApp's TSV. */
export async function readGeneList(source: FileSource, isGreenOnly = false): Promise<GivenGenes> {
  const fits = (cells: string[]) => cells.length > 1 && 'symbol' in matchHeadings(cells, HEADINGS);
  return genesOfRows(
    await readRows(source, { maxBytes: LIMITS.importBytes, fits }),
    source.name,
    isGreenOnly,
  );
}

/** As `readGeneList`, for what was pasted. Cells that were copied from a spreadsheet come parted by tabs. */
export function parseGeneList(text: string, name: string, isGreenOnly = false): GivenGenes {
  const rows = text.split(/\r\n?|\n/).map((line, at) => ({
    cells: line
      .trimEnd()
      .split('\t')
      .map((cell) => cell.trim()),
    line: at + 1,
  }));
  return genesOfRows(
    rows.filter(({ cells }) => cells.some(Boolean)),
    name,
    isGreenOnly,
  );
}
