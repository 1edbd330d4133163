import { InputError } from '../../../core/errors.js';
import { readBytes, type FileSource } from '../../decoding/bytes.js';

export interface FastqRecord {
  /** Without the `@`, the comment and a mate's `/1` or `/2`. */
  name: string;
  bases: string;
  qualities: string;
}

/** The analysis is made for short reads. */
export const MAX_READ_BASES = 1000;
const MAX_LINE_CHARS = 1 << 16;
const UTF8_BOM = /^\xEF\xBB\xBF/;
/** SAM allows a name of 254 printable characters. */
const TITLE = /^@([!-~]{1,254}?)(?:\/[1-4])?(?:\s|$)/;
const PLAIN_BASES = /^[ACGTN]*$/;
const ANY_BASES = /^[ACGTNURYKMSWBDHV.]*$/i;
const QUALITIES = /^[!-~]*$/;

function parseRecord(lines: string[], at: number, file: string, record: number): FastqRecord {
  const name = TITLE.exec(lines[at]!)?.[1];
  if (name === undefined || !lines[at + 2]!.startsWith('+'))
    throw new InputError(record === 1 ? 'fastq:notFastq' : 'fastq:badRecord', { file, record });
  let bases = lines[at + 1]!;
  const qualities = lines[at + 3]!;
  if (!PLAIN_BASES.test(bases)) {
    if (!ANY_BASES.test(bases)) throw new InputError('fastq:badBases', { file, record });
    bases = bases.toUpperCase().replace(/[^ACGT]/g, 'N');
  }
  if (bases.length !== qualities.length)
    throw new InputError('fastq:unevenRecord', {
      file,
      record,
      bases: bases.length,
      qualities: qualities.length,
    });
  if (bases.length > MAX_READ_BASES)
    throw new InputError('fastq:longRead', { file, record, limit: MAX_READ_BASES });
  if (!QUALITIES.test(qualities)) throw new InputError('fastq:badQualities', { file, record });
  return { name, bases, qualities };
}

/** A FASTQ file's records, each one checked, in batches that are never empty. */
export async function* readFastq(source: FileSource): AsyncIterable<FastqRecord[]> {
  const file = source.name;
  let count = 0;
  let rest = '';

  function takeRecords(text: string): FastqRecord[] {
    const lines = text.split(text.includes('\r') ? /\r?\n/ : '\n');
    const records: FastqRecord[] = [];
    let at = 0;
    for (; ; at += 4) {
      while (at < lines.length - 1 && lines[at] === '') at++;
      // The last element is a line that has not ended yet.
      if (at + 4 >= lines.length) break;
      records.push(parseRecord(lines, at, file, ++count));
    }
    rest = lines.slice(at).join('\n');
    return records;
  }

  let isFirst = true;
  for await (const chunk of readBytes(source)) {
    const text = chunk.toString('latin1');
    const records = takeRecords(isFirst ? text.replace(UTF8_BOM, '') : rest + text);
    isFirst = false;
    if (records.length > 0) yield records;
    if (rest.length > MAX_LINE_CHARS) {
      const key = rest.startsWith('@')
        ? 'fastq:longRead'
        : count === 0
          ? 'fastq:notFastq'
          : 'fastq:badRecord';
      throw new InputError(key, { file, record: count + 1, limit: MAX_READ_BASES });
    }
  }
  const last = takeRecords(rest.endsWith('\n') ? rest : `${rest}\n`);
  if (last.length > 0) yield last;
  if (rest.trim() === '') return;
  const isFastq = count > 0 || rest.startsWith('@');
  throw new InputError(isFastq ? 'fastq:cutRecord' : 'fastq:notFastq', { file, record: count + 1 });
}
