import { InputError } from '../../../core/errors.js';
import { unquote } from '../../decoding/cells.js';
import { matchHeadings, type ColumnPlaces, type Headings } from '../../decoding/headers.js';
import { readLines, type FileSource } from '../../decoding/lines.js';
import { detached } from '../../genes/describe-feature.js';

export interface TableLayout<Field extends string> {
  /** The publisher's name for the file, for a message. */
  title: string;
  headings: Headings<Field>;
  required: readonly NoInfer<Field>[];
}

/** Licence texts and remarks stand above the header. */
const MAX_PREAMBLE_LINES = 200;

/** HPO writes its header as `#Format: first<tab>second`. */
export const headerCells = (line: string): string[] => line.replace(/^#Format:/, '').split(/\t|<tab>/);

export function placesIn<Field extends string>(
  cells: string[],
  { headings, required }: TableLayout<Field>,
): ColumnPlaces<Field> | undefined {
  const places = matchHeadings(cells, headings);
  return required.every((field) => places[field] !== undefined) ? places : undefined;
}

export function wrongLayout<Field extends string>(file: string, layout: TableLayout<Field>): InputError {
  const columns = layout.required.map((field) => layout.headings[field][0]).join(', ');
  return new InputError('annotation:source.wrongTable', { file, title: layout.title, columns });
}

function cellValue(cell = ''): string | null {
  const text = unquote(cell);
  return text === '' || text === 'NA' || text === '-' ? null : detached(text.trim());
}

/** Streams a publisher's tab-separated file, finding its columns by their headings, which move between releases. */
export async function readPublishedTable<Field extends string>(
  source: FileSource,
  layout: TableLayout<Field>,
  take: (cell: (field: Field) => string | null) => void,
): Promise<void> {
  let places: ColumnPlaces<Field> | undefined;
  let lineCount = 0;
  for await (const { lines } of readLines(source)) {
    for (const line of lines) {
      if (!places) {
        if (++lineCount > MAX_PREAMBLE_LINES) throw wrongLayout(source.name, layout);
        places = placesIn(headerCells(line), layout);
      } else if (line.trim() !== '' && !line.startsWith('#')) {
        const cells = line.split('\t');
        const at = places;
        take((field) => cellValue(cells[at[field] ?? -1]));
      }
    }
  }
  if (!places) throw wrongLayout(source.name, layout);
}
