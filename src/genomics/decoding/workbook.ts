import { buffer } from 'node:stream/consumers';
import { inflateRawSync } from 'node:zlib';
import readWorkbook from 'read-excel-file/node';
import { errorCode, InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';
import type { Row } from './rows.js';

export const MAX_WORKBOOK_UNPACKED_BYTES = 128 * MEGABYTE;

const ZIP_ENTRY = Buffer.from('PK\x03\x04', 'latin1');
const DEFLATED = 8;

/** Unpacks each entry under a shrinking allowance, since the sizes that a ZIP file declares can be false. */
function checkUnpackedSize(zip: Buffer, file: string): void {
  let allowance = MAX_WORKBOOK_UNPACKED_BYTES;
  for (
    let at = zip.indexOf(ZIP_ENTRY);
    at >= 0 && at + 30 < zip.length;
    at = zip.indexOf(ZIP_ENTRY, at + 4)
  ) {
    if (zip.readUInt16LE(at + 8) !== DEFLATED) continue;
    const data = zip.subarray(at + 30 + zip.readUInt16LE(at + 26) + zip.readUInt16LE(at + 28));
    try {
      allowance -= inflateRawSync(data, { maxOutputLength: Math.max(1, allowance) }).length;
    } catch (error) {
      // Any other fault is the workbook reader's to report.
      if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE')
        throw new InputError('decoding:tooLarge', {
          file,
          megabytes: MAX_WORKBOOK_UNPACKED_BYTES / MEGABYTE,
        });
    }
  }
}

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  return value == null ? '' : String(value);
}

/** The first sheet that holds anything, as text. Dates become ISO dates. */
export async function workbookRows(bytes: AsyncIterable<Buffer>, file: string): Promise<Row[]> {
  const zip = await buffer(bytes);
  checkUnpackedSize(zip, file);
  const sheets = await readWorkbook(zip).catch((cause: unknown) => {
    throw new InputError('decoding:badWorkbook', { file }, { cause });
  });
  const rows = sheets.find(({ data }) => data.length > 0)?.data ?? [];
  return rows.map((cells, index) => ({ cells: cells.map(cellText), line: index + 1 }));
}
