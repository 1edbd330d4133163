import { Readable } from 'node:stream';
import { InputError } from '../../core/errors.js';
import { MEGABYTE } from './bytes.js';

export const MAX_ZIP_ENTRIES = 10_000;
const DIRECTORY_ENTRY = Buffer.from('PK\x01\x02', 'latin1');

export interface Zip {
  names: string[];
  /** Nothing for an entry that is not there. */
  read(name: string): AsyncIterable<Buffer>;
}

/** Counted before the directory is parsed, which takes a kilobyte of memory for each entry. */
function hasTooManyEntries(bytes: Buffer): boolean {
  let at = -1;
  for (let count = 0; count <= MAX_ZIP_ENTRIES; count++)
    if ((at = bytes.indexOf(DIRECTORY_ENTRY, at + 1)) < 0) return false;
  return true;
}

/** All that is read counts against one limit as it unpacks, since the sizes that a ZIP file declares can be false. */
export async function openZip(bytes: Buffer, file: string, limitBytes: number): Promise<Zip> {
  if (hasTooManyEntries(bytes))
    throw new InputError('decoding:tooManyEntries', { file, limit: MAX_ZIP_ENTRIES });
  const { default: JSZip } = await import('jszip');
  const zip = await JSZip.loadAsync(bytes);
  let unpacked = 0;
  return {
    names: Object.keys(zip.files),
    async *read(name) {
      const entry = zip.file(name);
      if (!entry) return;
      for await (const chunk of new Readable().wrap(entry.nodeStream()) as AsyncIterable<Buffer>) {
        if ((unpacked += chunk.length) > limitBytes)
          throw new InputError('decoding:tooLarge', { file, megabytes: limitBytes / MEGABYTE });
        yield chunk;
      }
    },
  };
}
