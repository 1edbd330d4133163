import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Message } from '../../core/i18n/translate.js';
import type { FileSource } from '../decoding/bytes.js';
import { isGeneTurnedDate } from '../decoding/dates.js';
import { matchHeadings, topRows } from '../decoding/headers.js';
import { isComment, readRows, type Row } from '../decoding/rows.js';

export interface GivenGene {
  given: string;
  /** Where the file has one beside the symbol. It outlives a renaming. */
  hgncId: string | null;
}

export interface GivenGenes {
  genes: GivenGene[];
  warnings: Message[];
  /** The words of the lines that were taken for titles. Only a gene model can tell which are genes after all. */
  titleWords: string[];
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
/** Words that make `Gene list` a title, and not the header of two columns. */
const TITLE_WORD = /^(list|set|of|for|in|список|перечень|для|по)$/i;
const PHRASE_WORD = /^(list|of|for|in|by|the|and|from|panel)$/i;

const wordsOf = (text: string) => text.split(/[\s,;|"]+/).filter(Boolean);

function symbolsIn(text: string, where: { file: string; line: number; column: number }): string[] {
  const words = isGeneTurnedDate(text) ? [text] : wordsOf(text);
  for (const word of words) {
    const facts = { ...where, value: plainText(word.slice(0, 40)) };
    if (isGeneTurnedDate(word)) throw new InputError('review:geneList.date', facts);
    if (!SYMBOL.test(word) || word.length > LIMITS.nameLength)
      throw new InputError('review:geneList.notSymbol', facts);
  }
  return words;
}

/** Words in lower case are a title only if they read as a phrase: `atm, apc` and `atm apc` are genes. */
function isPhrase(text: string): boolean {
  const words = wordsOf(text);
  const prose = words.filter((word) => !/\d/.test(word) && word !== word.toUpperCase());
  const isSentence = /^\p{Lu}\p{Ll}/u.test(text.trim()) && prose.some((word) => /^\p{Ll}/u.test(word));
  const hasOtherWords = words.some((word) => !SYMBOL.test(word) || PHRASE_WORD.test(word));
  return prose.length > 1 && (isSentence || hasOtherWords);
}

function isTitle({ cells }: Row): boolean {
  const words = cells.flatMap(wordsOf);
  return (
    words.length > 1 &&
    (words.some((word) => /[^\p{ASCII}]{3}|:$/u.test(word)) ||
      cells.flatMap((cell) => cell.split(/[,;|]/)).some(isPhrase) ||
      namesSymbols(words))
  );
}

/** Every line that is left out is named. */
function leftAsTitles(rows: Row[], file: string): Omit<GivenGenes, 'genes'> {
  const lists = rows.flatMap(({ cells }) => cells.flatMap((cell) => cell.split(/[,;|:()]/)));
  return {
    warnings: rows.map(({ cells, line }) => ({
      key: 'review:geneList.title',
      params: { file, line, text: plainText(cells.join(' ').slice(0, 80)) },
    })),
    // SET is a gene, but not in `Gene set`.
    titleWords: lists
      .map(wordsOf)
      .flatMap((words) => words.filter((word) => words.length === 1 || !/^[Ss]et$/.test(word)))
      .filter((word) => SYMBOL.test(word)),
  };
}

function looseGenes(above: Row[], rows: Row[], file: string): GivenGenes {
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
    ...leftAsTitles([...above, ...rows.slice(0, first)], file),
    genes: genes.map((given) => ({ given, hgncId: null })),
  };
}

const namesSymbols = (cells: string[]) => 'symbol' in matchHeadings(cells, HEADINGS);

/** `Genes` alone is a title where a header of several columns follows. */
function headerPlace(all: Row[]): number {
  const first = topRows(all).findIndex(({ cells }) => namesSymbols(cells));
  const next = all[first + 1]?.cells ?? [];
  return all[first]?.cells.length === 1 && next.length > 1 && namesSymbols(next) ? first + 1 : first;
}

const asOneCell = ({ cells, line }: Row): Row => ({ cells: [cells.join(' ')], line });

/** Where spaces part the cells, any title with the word "gene" looks like a header. A true one fits all its rows. */
function spacedTable(rows: Row[]): Row[] | undefined {
  const width = rows.at(-1)?.cells.length ?? 0;
  const at = topRows(rows).findIndex(
    ({ cells }) =>
      cells.length === width && namesSymbols(cells) && !cells.some((cell) => TITLE_WORD.test(cell)),
  );
  const table = rows.slice(at).filter(({ cells }, index) => index === 0 || !isComment(cells[0]));
  return width > 1 && at >= 0 && table.every(({ cells }) => cells.length === width)
    ? [...rows.slice(0, at).map(asOneCell), ...table]
    : undefined;
}

function genesOfRows(all: Row[], file: string, isGreenOnly: boolean): GivenGenes {
  const headerAt = headerPlace(all);
  const header = all[headerAt]?.cells;
  const rows = all
    .slice(headerAt + 1)
    .filter(({ cells }) => !isComment(cells[0]) && !header?.every((heading, at) => heading === cells[at]));
  const above = all.slice(0, Math.max(headerAt, 0)).filter(({ cells }) => !isComment(cells[0]));
  if (!header || header.length === 1) return looseGenes(above, rows, file);

  const places = matchHeadings(header, HEADINGS);
  const found: GivenGenes = { ...leftAsTitles(above, file), genes: [] };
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
  const read = (isSpaced: boolean) =>
    readRows(source, {
      maxBytes: LIMITS.importBytes,
      maxRows: LIMITS.listGenes,
      fits: (cells, separator) => (separator === ' ') === isSpaced && cells.length > 1 && namesSymbols(cells),
    });
  const rows = await read(false);
  const isTable = (rows[headerPlace(rows)]?.cells.length ?? 0) > 1;
  return genesOfRows(isTable ? rows : (spacedTable(await read(true)) ?? rows), source.name, isGreenOnly);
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
