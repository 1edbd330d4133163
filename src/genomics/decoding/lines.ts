import { InputError } from '../../core/errors.js';
import { MEGABYTE, readBytes, type ByteOptions, type FileSource } from './bytes.js';
import { decodeText } from './text.js';

export type { FileSource } from './bytes.js';

/** A VCF line of 100,000 samples takes about 5 MB. */
export const MAX_LINE_BYTES = 32 * MEGABYTE;

export interface LineOptions extends ByteOptions {
  maxLineBytes?: number;
}

export interface LineBatch {
  /** Without their line ends. Empty lines are kept, so that line numbers hold. */
  lines: string[];
  /** The 1-based number of `lines[0]` in the file. */
  firstLine: number;
}

/** The length of the complete lines. A CR at the very end waits, as its LF may open the next chunk. */
function completeLength(text: string): number {
  return text.lastIndexOf('\n') + 1 || text.slice(0, -1).lastIndexOf('\r') + 1;
}

function linesOf(written: string): string[] {
  // Files that were joined together have a byte order mark at each joint.
  const text = written.includes('\uFEFF') ? written.replace(/^\uFEFF/gm, '') : written;
  const lines = text.includes('\r') ? text.split(/\r{0,2}\n|\r/) : text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The lines of bytes that are already unpacked. */
export async function* splitLines(
  bytes: AsyncIterable<Buffer>,
  file: string,
  maxLineBytes = MAX_LINE_BYTES,
): AsyncIterable<LineBatch> {
  let nextLine = 1;
  const toBatch = (lines: string[]): LineBatch => {
    const firstLine = nextLine;
    nextLine += lines.length;
    return { lines, firstLine };
  };

  let pending = '';
  let pendingBytes = 0;
  for await (const text of decodeText(bytes, file)) {
    if (text.includes('\0')) throw new InputError('decoding:notText', { file });
    const complete = completeLength(text);
    if (complete > 0) {
      // Only the first line is joined to what waits, as joining the whole text would copy it.
      const firstEnd = text.indexOf('\n') + 1 || complete;
      yield toBatch(
        linesOf(pending + text.slice(0, firstEnd)).concat(linesOf(text.slice(firstEnd, complete))),
      );
      pending = '';
      pendingBytes = 0;
    }
    const unfinished = text.slice(complete);
    pending += unfinished;
    pendingBytes += Buffer.byteLength(unfinished);
    if (pendingBytes > maxLineBytes)
      throw new InputError('decoding:longLine', { file, line: nextLine, megabytes: maxLineBytes / MEGABYTE });
  }
  if (pendingBytes > 0) yield toBatch(linesOf(pending));
}

/** A text file in batches of lines: plain or gzip; UTF-8, UTF-16 or Windows-1251; with any line ends. */
export function readLines(source: FileSource, options: LineOptions = {}): AsyncIterable<LineBatch> {
  return splitLines(readBytes(source, options), source.name, options.maxLineBytes);
}
