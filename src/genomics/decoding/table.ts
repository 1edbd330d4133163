import { InputError } from '../../core/errors.js';
import { plainText } from '../../core/format/plain-text.js';
import type { FileSource } from './bytes.js';
import { matchHeadings, type Headings } from './headers.js';
import { readRows, type Row, type RowOptions } from './rows.js';

export interface TableOptions<Field extends string> extends Pick<RowOptions, 'maxBytes'> {
  headings: Headings<Field>;
  /** The first row that has all of these is the header. What stands above it is a title. */
  required: readonly NoInfer<Field>[];
}

export interface TableRow<Field extends string> {
  line: number;
  /** As text, so that an id keeps its leading zeros. An empty cell is left out. */
  values: Partial<Record<Field, string>>;
}

export interface Table<Field extends string> {
  rows: TableRow<Field>[];
  /** Headings that name no field, for a warning: a misspelt one would otherwise lose its column silently. */
  ignored: string[];
}

const headerTest =
  <Field extends string>({ headings, required }: TableOptions<Field>) =>
  (cells: string[]) => {
    const places = matchHeadings(cells, headings);
    return required.every((field) => field in places);
  };

/** A person's table by its headings, in any order, case or language, from any file that `readRows` takes. */
export async function readTable<Field extends string>(
  source: FileSource,
  options: TableOptions<Field>,
): Promise<Table<Field>> {
  const all = await readRows(source, { maxBytes: options.maxBytes, fits: headerTest(options) });
  return tableOf(all, source.name, options);
}

/** As `readTable`, for rows that are read already, such as one section of a file. */
export function tableOf<Field extends string>(
  all: Row[],
  file: string,
  options: TableOptions<Field>,
): Table<Field> {
  const { headings, required } = options;
  const isHeader = headerTest(options);
  const at = all.findIndex(({ cells }) => isHeader(cells));
  const header = all[at]?.cells;
  if (!header)
    throw new InputError('decoding:noHeader', {
      file,
      columns: required.map((field) => headings[field][0]).join(', '),
    });

  const places = Object.entries(matchHeadings(header, headings)) as [Field, number][];
  const rows = all.slice(at + 1).flatMap(({ cells, line }): TableRow<Field>[] => {
    if (cells.join() === header.join()) return [];
    // An unquoted separator inside a cell would move every later value into the wrong column.
    if (cells.length > header.length)
      throw new InputError('decoding:extraCell', { file, line, text: plainText(cells.at(-1)!.slice(0, 40)) });
    const filled = places.flatMap(([field, place]) => (cells[place] ? [[field, cells[place]]] : []));
    return [{ line, values: Object.fromEntries(filled) as TableRow<Field>['values'] }];
  });
  return {
    rows,
    ignored: header.filter((heading, index) => heading && !places.some(([, place]) => place === index)),
  };
}
