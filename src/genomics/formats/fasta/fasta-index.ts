import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError } from '../../../core/errors.js';
import type { ByteSource } from './byte-source.js';

/** One line of a `.fai`. `offset` is the byte of the contig's first base in the uncompressed text. */
export interface FastaEntry {
  name: string;
  length: number;
  offset: number;
  lineBases: number;
  lineBytes: number;
}

const SCAN_BYTES = 1 << 22;
const LONGEST_HEADER_BYTES = 1 << 16;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const HEADER_MARK = 62;

/** The byte of a 0-based position. */
export function byteOf({ offset, lineBases, lineBytes }: FastaEntry, position: number): number {
  return offset + Math.floor(position / lineBases) * lineBytes + (position % lineBases);
}

export function formatFai(entries: FastaEntry[]): string {
  return entries
    .map(({ name, length, offset, lineBases, lineBytes }) =>
      [name, length, offset, lineBases, `${lineBytes}\n`].join('\t'),
    )
    .join('');
}

/** Undefined when the index is not this file's, as after the FASTA was edited and not indexed again. */
export function parseFai(text: string, bytes: ByteSource): FastaEntry[] | undefined {
  const entries = text
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line): FastaEntry => {
      const [name = '', ...numbers] = line.split('\t');
      const [length = NaN, offset = NaN, lineBases = NaN, lineBytes = NaN] = numbers.map(Number);
      return { name, length, offset, lineBases, lineBytes };
    });
  const first = entries[0];
  const last = entries.at(-1);
  const isSound = (entry: FastaEntry) => entry.length > 0 && entry.offset > 0 && entry.lineBases > 0;
  if (!first || !last || !entries.every(isSound)) return undefined;

  const followsItsHeader = ({ name, offset }: FastaEntry) => {
    const before = bytes.read(Math.max(0, offset - LONGEST_HEADER_BYTES), offset).toString();
    return before.endsWith('\n') && contigName(before.trimEnd().split('\n').at(-1)!) === name;
  };
  const end = byteOf(last, last.length - 1);
  const endsTheFile = bytes.size - end < 1024 && /^\S\s*$/.test(bytes.read(end, end + 1024).toString());
  return endsTheFile && followsItsHeader(first) && followsItsHeader(last) ? entries : undefined;
}

export function contigName(header: string): string | undefined {
  return /^>\s*(\S+)/.exec(header)?.[1];
}

/**
 * Reads a whole FASTA to index it. Undefined when arithmetic cannot find a base in it:
 * lines of uneven length, blank lines inside a contig, or text before the first header.
 */
export async function scanFasta(bytes: ByteSource, file: string): Promise<FastaEntry[] | undefined> {
  const entries: FastaEntry[] = [];
  let entry: FastaEntry | undefined;
  let hasEnded = false;
  let lineStart = 0;
  let isHeader = false;
  let previousByte = 0;

  const takeLine = (end: number, lastByte: number, byteBefore: number): boolean => {
    const lineBytes = end + 1 - lineStart;
    const bases = lineBytes - (lastByte === CARRIAGE_RETURN ? 2 : 1);
    if (isHeader) {
      const header = bytes.read(lineStart, Math.min(end, lineStart + LONGEST_HEADER_BYTES)).toString();
      if (/\r./.test(header)) return false;
      const name = contigName(header);
      if (!name) throw new InputError('genome:fasta.unnamed', { file });
      entries.push((entry = { name, length: 0, offset: end + 1, lineBases: 0, lineBytes: 0 }));
      hasEnded = false;
    } else if (bases <= 0) {
      hasEnded = true;
    } else {
      if (!entry || hasEnded || (lastByte === CARRIAGE_RETURN ? byteBefore : lastByte) <= SPACE) return false;
      if (entry.length === 0) Object.assign(entry, { lineBases: bases, lineBytes });
      if (bases > entry.lineBases) return false;
      hasEnded = bases !== entry.lineBases || lineBytes !== entry.lineBytes;
      entry.length += bases;
    }
    lineStart = end + 1;
    return true;
  };

  for (let chunkStart = 0; chunkStart < bytes.size; chunkStart += SCAN_BYTES) {
    const chunk = bytes.read(chunkStart, chunkStart + SCAN_BYTES);
    for (let at = 0; at < chunk.length;) {
      if (chunkStart + at === lineStart) isHeader = chunk[at] === HEADER_MARK;
      const end = chunk.indexOf(LINE_FEED, at);
      if (end < 0) break;
      if (!takeLine(chunkStart + end, chunk[end - 1] ?? previousByte, chunk[end - 2] ?? SPACE + 1))
        return undefined;
      at = end + 1;
    }
    previousByte = chunk.at(-1)!;
    await nextTurn();
  }
  if (lineStart < bytes.size && !takeLine(bytes.size, previousByte, SPACE + 1)) return undefined;
  return entries;
}
