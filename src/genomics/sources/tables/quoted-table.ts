import { InputError } from '../../../core/errors.js';
import type { FileSource } from '../../decoding/lines.js';
import { readTable, type TableRow } from '../../decoding/table.js';
import { wrongLayout, type TableLayout } from './published-table.js';

/** The Evidence Repository, with all its summaries, is some tens of megabytes and grows. */
const MAX_BYTES = 400 * 2 ** 20;

/** A publisher's table of free text, whose cells may be quoted and span lines. It may have been through a spreadsheet. */
export async function readQuotedTable<Field extends string>(
  file: FileSource,
  layout: TableLayout<Field>,
): Promise<TableRow<Field>[]> {
  try {
    const { rows } = await readTable(file, { ...layout, maxBytes: MAX_BYTES });
    // A download that was cut short must not pass for a source that knows nothing.
    if (rows.length === 0) throw new InputError('references:source.noRows', { file: file.name });
    return rows;
  } catch (error) {
    const lacksHeader = error instanceof InputError && error.key === 'decoding:noHeader';
    throw lacksHeader ? wrongLayout(file.name, layout) : error;
  }
}

/** `2019-03-23` of that, of a time on that day, or of a spreadsheet's `2019/3/23` or `23.03.2019`. */
export function publishedDay(text = ''): string | null {
  const parts =
    /^(\d{4})[-/](\d\d?)[-/](\d\d?)/.exec(text)?.slice(1) ??
    /^(\d\d?)\.(\d\d?)\.(\d{4})/.exec(text)?.slice(1).reverse();
  return parts?.map((part) => part.padStart(2, '0')).join('-') ?? null;
}
