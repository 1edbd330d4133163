import { inflateRawSync } from 'node:zlib';
import { errorCode, InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';

const ZIP_ENTRY = Buffer.from('PK\x03\x04', 'latin1');
const DEFLATED = 8;

/** Unpacks each entry under a shrinking allowance, since the sizes that a ZIP file declares can be false. */
export function checkUnpackedSize(zip: Buffer, file: string, limitBytes: number): void {
  let allowance = limitBytes;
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
      // Any other fault is the file's own reader's to report.
      if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE')
        throw new InputError('decoding:tooLarge', {
          file,
          megabytes: limitBytes / MEGABYTE,
        });
    }
  }
}
