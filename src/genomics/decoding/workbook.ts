import { buffer } from 'node:stream/consumers';
import readWorkbook from 'read-excel-file/node';
import { InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';
import type { Row } from './rows.js';
import { checkUnpackedSize } from './unpacked-size.js';

export const MAX_WORKBOOK_UNPACKED_BYTES = 128 * MEGABYTE;

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return value == null ? '' : String(value);
}

/** The first sheet that holds anything, as text. Dates become ISO dates. */
export async function workbookRows(bytes: AsyncIterable<Buffer>, file: string): Promise<Row[]> {
  const zip = await buffer(bytes);
  checkUnpackedSize(zip, file, MAX_WORKBOOK_UNPACKED_BYTES);
  const sheets = await readWorkbook(zip).catch((cause: unknown) => {
    throw new InputError('decoding:badWorkbook', { file }, { cause });
  });
  const rows = sheets.find(({ data }) => data.length > 0)?.data ?? [];
  return rows.map((cells, index) => ({ cells: cells.map(cellText), line: index + 1 }));
}
