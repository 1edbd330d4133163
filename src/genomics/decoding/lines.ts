import { isAscii, isUtf8 } from 'node:buffer';
import { InputError } from '../../core/errors.js';
import { MEGABYTE, peek, readBytes, type ByteOptions, type FileSource } from './bytes.js';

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

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** By its mark, or else by the zero byte that each digit, separator and Latin letter has on one side. */
function utf16Encoding(head: Buffer): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  const sample = head.subarray(0, 512);
  const zerosAt = (parity: number) => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const even = zerosAt(0);
  const odd = zerosAt(1);
  if (even === 0 && odd > sample.length / 16) return 'utf-16le';
  if (odd === 0 && even > sample.length / 16) return 'utf-16be';
  return undefined;
}

async function* toUtf8(chunks: AsyncIterable<Buffer>, encoding: string): AsyncIterable<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Decodes whole lines. A file is UTF-8 until it proves not to be, and Windows-1251 from there on. */
function lineDecoder(): (bytes: Buffer) => string {
  let legacy: InstanceType<typeof TextDecoder> | undefined;
  return (bytes) => {
    if (isAscii(bytes)) return bytes.toString('latin1');
    // Files that were joined together have a byte order mark at each joint.
    if (!legacy && isUtf8(bytes)) return bytes.toString('utf8').replace(/^\uFEFF/gm, '');
    legacy ??= new TextDecoder('windows-1251');
    return legacy.decode(bytes);
  };
}

/** The length of the complete lines. A CR at the very end waits, as its LF may open the next chunk. */
function completeLength(chunk: Buffer): number {
  return chunk.lastIndexOf(LINE_FEED) + 1 || chunk.subarray(0, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
}

/** The lines of bytes that are already unpacked. */
export async function* splitLines(
  bytes: AsyncIterable<Buffer>,
  file: string,
  maxLineBytes = MAX_LINE_BYTES,
): AsyncIterable<LineBatch> {
  const { head, chunks } = await peek(bytes);
  const utf16 = utf16Encoding(head);
  const decode = lineDecoder();
  let nextLine = 1;
  const toBatch = (parts: Buffer[]): LineBatch => {
    const text = decode(Buffer.concat(parts));
    const lines = text.includes('\r') ? text.split(/\r{0,2}\n|\r/) : text.split('\n');
    if (lines.at(-1) === '') lines.pop();
    const firstLine = nextLine;
    nextLine += lines.length;
    return { lines, firstLine };
  };

  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const chunk of utf16 ? toUtf8(chunks, utf16) : chunks) {
    if (chunk.includes(0)) throw new InputError('decoding:notText', { file });
    const complete = completeLength(chunk);
    if (complete > 0) {
      yield toBatch([...pending, chunk.subarray(0, complete)]);
      pending = [];
      pendingBytes = 0;
    }
    pending.push(chunk.subarray(complete));
    pendingBytes += chunk.length - complete;
    if (pendingBytes > maxLineBytes)
      throw new InputError('decoding:longLine', { file, line: nextLine, megabytes: maxLineBytes / MEGABYTE });
  }
  if (pendingBytes > 0) yield toBatch(pending);
}

/** A text file in batches of lines: plain or gzip; UTF-8, UTF-16 or Windows-1251; with any line ends. */
export function readLines(source: FileSource, options: LineOptions = {}): AsyncIterable<LineBatch> {
  return splitLines(readBytes(source, options), source.name, options.maxLineBytes);
}
