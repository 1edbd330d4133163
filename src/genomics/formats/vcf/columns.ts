// A VCF's header line, as a caller writes it or as it comes back from a spreadsheet.
import { InputError } from '../../../core/errors.js';
import { splitCells, unquote } from '../../decoding/cells.js';
import { matchHeadings } from '../../decoding/headers.js';
import { tidyCells } from '../../decoding/row-list.js';

export const FIXED_COLUMNS = ['CHROM', 'POS', 'ID', 'REF', 'ALT', 'QUAL', 'FILTER', 'INFO'];

const HEADINGS = {
  CHROM: ['chrom', 'хромосома'],
  POS: ['pos', 'позиция'],
  ID: ['id', 'идентификатор'],
  REF: ['ref', 'референс', 'референсный аллель'],
  ALT: ['alt', 'альтернативный аллель'],
  QUAL: ['qual', 'качество'],
  FILTER: ['filter', 'фильтр'],
  INFO: ['info', 'информация'],
  FORMAT: ['format', 'формат'],
};
const SEPARATORS = ['\t', ';', ',', ' '];
const CHROM_HEADING = /chrom|хромосома/i;
const OPENS_WITH_CHROM = /^\s*"?#?\s?CHROM\b/i;
export const MAX_VCF_SAMPLES = 500_000;

export interface VcfColumns {
  separator: string;
  count: number;
  samples: string[];
  /** Where each of the format's columns stands in the file; null if they are in the format's order. */
  order: number[] | null;
}

/** Trimmed and unquoted, without the empty ones at the line's end. Those past `limit` are dropped. */
export function vcfCells(line: string, separator: string, limit: number): string[] {
  if (separator !== '\t') return tidyCells(splitCells(line, separator, limit));
  return tidyCells(line.split('\t', limit).map((cell) => unquote(cell.trim())));
}

function findHeadings(text: string) {
  if (!CHROM_HEADING.test(text)) return undefined;
  for (const separator of SEPARATORS) {
    const cells = vcfCells(text.trim(), separator, MAX_VCF_SAMPLES + 10);
    const places: Record<string, number | undefined> = matchHeadings(cells, HEADINGS);
    if (FIXED_COLUMNS.every((name) => name in places)) return { separator, cells, places };
  }
  return undefined;
}

/** Whether a line near the top of a file shows that it is a VCF. */
export const isVcfSign = (text: string): boolean =>
  /^\s*"?##fileformat=VCF/i.test(text) || findHeadings(text) !== undefined;

/** Undefined for a line that is not the header. */
export function readColumns(text: string, file: string, line: number): VcfColumns | undefined {
  const bad = () => new InputError('vcf:badColumns', { file, line, columns: FIXED_COLUMNS.join(' ') });
  const found = findHeadings(text);
  if (!found && OPENS_WITH_CHROM.test(text)) throw bad();
  if (!found) return undefined;
  const { separator, cells, places } = found;
  const named = Object.keys(HEADINGS).flatMap((name) => places[name] ?? []);
  const others = [...cells.keys()].filter((at) => !named.includes(at));
  if (others.length > 0 && places.FORMAT === undefined) throw bad();
  if (others.length > MAX_VCF_SAMPLES) throw new InputError('vcf:longHeader', { file });
  const samples = others.map((at) => cells[at]!);
  if (new Set(samples).size < samples.length) throw new InputError('vcf:repeatedSample', { file, line });
  const order = [...named, ...others];
  return {
    separator,
    samples,
    count: cells.length,
    order: order.every((place, at) => place === at) ? null : order,
  };
}
