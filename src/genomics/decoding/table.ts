import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { Message } from '../../core/i18n/translate.js';
import type { FileSource } from './bytes.js';
import { matchHeadings, topRows, type Headings } from './headers.js';
import { isTotal, readRows, type Row, type RowOptions } from './rows.js';

export interface TableOptions<Field extends string> extends Pick<RowOptions, 'maxBytes' | 'maxRows'> {
  headings: Headings<Field>;
  /** The first row that has all of these is the header. What stands above it is a title. */
  required: readonly NoInfer<Field>[];
  /** A row with a cell past the header gets a `fault`. Otherwise it refuses the file. */
  keepsFaultyRows?: boolean;
}

export interface TableRow<Field extends string> {
  line: number;
  /** As text, so that an id keeps its leading zeros. An empty cell is left out. */
  values: Partial<Record<Field, string>>;
  /** With one, its values may stand under the wrong headings. */
  fault?: Message;
}

export interface Table<Field extends string> {
  rows: TableRow<Field>[];
  /** Headings that name no field, for a warning: a misspelt one would otherwise lose its column silently. */
  ignored: string[];
  /** Each field's heading as the file has it, for messages. */
  written: Partial<Record<Field, string>>;
}

/** How many fields a row names, if it names all that are required. */
export const fieldsNamed = <Field extends string>(
  cells: string[],
  { headings, required }: TableOptions<Field>,
): number => {
  const places = matchHeadings(cells, headings);
  return required.every((field) => field in places) ? Object.keys(places).length : 0;
};

/** A title such as `Sample list` may name one field. A row just below that names more is then the header. */
function headerPlace<Field extends string>(all: Row[], options: TableOptions<Field>): number {
  const counts = topRows(all).map(({ cells }) => fieldsNamed(cells, options));
  const first = counts.findIndex((count) => count > 0);
  const fuller = counts[first] === 1 ? counts.slice(first, first + 4).findIndex((count) => count > 1) : -1;
  return first + Math.max(fuller, 0);
}

/** A person's table by its headings, in any order, case or language, from any file that `readRows` takes. */
export async function readTable<Field extends string>(
  source: FileSource,
  options: TableOptions<Field>,
): Promise<Table<Field>> {
  const all = await readRows(source, { ...options, fieldsNamed: (cells) => fieldsNamed(cells, options) });
  return tableOf(all, source.name, options);
}

/** As `readTable`, for rows that are read already, such as one section of a file. */
export function tableOf<Field extends string>(
  all: Row[],
  file: string,
  options: TableOptions<Field>,
): Table<Field> {
  const { headings, required } = options;
  const at = headerPlace(all, options);
  const header = all[at]?.cells;
  if (!header)
    throw new InputError('decoding:noHeader', {
      file,
      columns: required.map((field) => headings[field][0]).join(', '),
    });

  const places = Object.entries(matchHeadings(header, headings)) as [Field, number][];
  const body = all.slice(at + 1, isTotal(all.at(-1)?.cells[0]) ? -1 : undefined);
  const rows = body.flatMap(({ cells, line }): TableRow<Field>[] => {
    if (cells.length === header.length && cells.every((cell, place) => cell === header[place])) return [];
    const filled = places.flatMap(([field, place]) => (cells[place] ? [[field, cells[place]]] : []));
    const values = Object.fromEntries(filled) as TableRow<Field>['values'];
    if (cells.length <= header.length) return [{ line, values }];
    // An unquoted separator inside a cell would move every later value into the wrong column.
    const params = { file, line, text: plainText(cells.at(-1)!.slice(0, 40)) };
    if (!options.keepsFaultyRows) throw new InputError('decoding:extraCell', params);
    return [{ line, values, fault: { key: 'decoding:extraCell', params } }];
  });
  const written = places.map(([field, place]) => [field, plainText(header[place] ?? field)]);
  return {
    rows,
    written: Object.fromEntries(written) as Table<Field>['written'],
    ignored: header.filter((heading, index) => heading && !places.some(([, place]) => place === index)),
  };
}
