import type { Sex } from '../../core/analysis/kinds.js';
import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { FileSource } from '../decoding/bytes.js';
import { foldHeading, matchHeadings, topRows } from '../decoding/headers.js';
import { parseWholeNumber } from '../decoding/numbers.js';
import { isComment, readRows } from '../decoding/rows.js';

export interface PedRow {
  line: number;
  family: string;
  name: string;
  father: string | null;
  mother: string | null;
  sex: Sex;
  affected: boolean | null;
}

/** In the format's own order, which holds where there is no header. */
const HEADINGS = {
  family: ['Family ID', 'family', 'FID', 'семья'],
  name: ['Individual ID', 'individual', 'IID', 'sample ID', 'sample', 'ID', 'name', 'образец', 'индивид'],
  father: ['Paternal ID', 'father', 'father ID', 'PAT', 'dad', 'отец'],
  mother: ['Maternal ID', 'mother', 'mother ID', 'MAT', 'mom', 'мать'],
  sex: ['Sex', 'gender', 'пол'],
  affected: [
    'Phenotype',
    'affected',
    'affected status',
    'affection status',
    'PHENO',
    'status',
    'статус',
    'фенотип',
  ],
} as const;
type Field = keyof typeof HEADINGS;

const NOTHING = /^((0|-9|-1)([.,]0+)?|\.|-|n\/?a|nan|unknown|other|неизвест\p{L}*|)$/iu;
const SEXES: [RegExp, Sex][] = [
  [/^(1|m|male|м|муж|мужской)$/, 'male'],
  [/^(2|f|female|ж|жен|женский)$/, 'female'],
];
const STATUSES: [RegExp, boolean][] = [
  [/^(1|unaffected|healthy|no|здоров\p{L}?|нет)$/u, false],
  [/^(2|affected|yes|болен|больна|да)$/, true],
];

function decode<Value>(text: string, codes: [RegExp, Value][]): Value | null | undefined {
  const code = /\d/.test(text) ? String(parseWholeNumber(text) ?? text) : foldHeading(text);
  return NOTHING.test(text) || code === '0' ? null : codes.find(([pattern]) => pattern.test(code))?.[1];
}

export function namesParents(headings: string[]): boolean {
  const places = matchHeadings(headings, HEADINGS);
  return 'father' in places && 'mother' in places;
}

const isHeader = (cells: string[]) => namesParents(cells) && 'name' in matchHeadings(cells, HEADINGS);

const isPedRow = (cells: string[]) => cells.length >= 5 && decode(cells[4]!, SEXES) !== undefined;

function checkLinks(rows: PedRow[], file: string): void {
  const byName = new Map<string, PedRow>();
  for (const row of rows) {
    const earlier = byName.get(row.name);
    if (earlier)
      throw new InputError('review:ped.repeated', {
        file,
        line: row.line,
        name: plainText(row.name),
        earlier: earlier.line,
      });
    byName.set(row.name, row);
  }
  for (const { line, name, father, mother } of rows) {
    if (name === father || name === mother || (father !== null && father === mother))
      throw new InputError('review:ped.samePerson', { file, line });
    for (const [parent, wrongSex] of [
      [father, 'female'],
      [mother, 'male'],
    ] as const)
      if (byName.get(parent ?? '')?.sex === wrongSex)
        throw new InputError('review:ped.parentSex', { file, line, name: plainText(parent ?? '') });
  }
}

/** PLINK's six columns: family, individual, father, mother, sex, phenotype. A header may put them in any order. */
export async function readPed(source: FileSource): Promise<PedRow[]> {
  const file = source.name;
  const all = await readRows(source, {
    maxBytes: LIMITS.importBytes,
    maxRows: LIMITS.importRows,
    fits: (cells) => isHeader(cells) || isPedRow(cells),
  });
  const headerAt = topRows(all).findIndex(({ cells }) => isHeader(cells));
  const header = all[headerAt]?.cells;
  const places = header
    ? matchHeadings(header, HEADINGS)
    : Object.fromEntries(Object.keys(HEADINGS).map((field, at) => [field, at]));
  const filled = all.slice(headerAt + 1).filter(({ cells }) => !isComment(cells[0]) && !isHeader(cells));
  // A title is prose. A line of short codes above the first sound row is a row with a mistake, and is not passed over.
  const first = header
    ? 0
    : filled.findIndex(({ cells }) => isPedRow(cells) || cells.slice(2).some((cell) => /^[012]$/.test(cell)));
  if (first < 0 || filled.length === 0) throw new InputError('review:ped.empty', { file });
  if (filled.length > LIMITS.importRows)
    throw new InputError('decoding:tooManyRows', { file, limit: LIMITS.importRows });

  const rows = filled.slice(first).map(({ cells, line }): PedRow => {
    const cell = (field: Field) => cells[places[field] ?? -1] ?? '';
    if (!cell('name') || (!header && cells.length < 5))
      throw new InputError('review:ped.shortRow', { file, line });
    const sex = decode(cell('sex'), SEXES);
    const affected = decode(cell('affected'), STATUSES);
    const bad = (field: Field) => ({ file, line, value: plainText(cell(field).slice(0, 40)) });
    if (sex === undefined) throw new InputError('review:ped.badSex', bad('sex'));
    if (affected === undefined) throw new InputError('review:ped.badStatus', bad('affected'));
    const parent = (field: Field) => (NOTHING.test(cell(field)) ? null : cell(field));
    return {
      line,
      family: cell('family'),
      name: cell('name'),
      father: parent('father'),
      mother: parent('mother'),
      sex: sex ?? 'unknown',
      affected,
    };
  });
  checkLinks(rows, file);
  return rows;
}
