import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { errorCode, InputError } from '../../core/errors.js';

/** A file to read. `name` is what the person calls it and goes into messages; the path `-` is standard input. */
export interface FileSource {
  path: string;
  name: string;
  /** In place of `path`, for a file that is not on this machine. */
  open?(): Promise<Readable>;
}

export interface ByteOptions {
  /** The most that the file may hold once unpacked. */
  maxBytes?: number;
}

export const MEGABYTE = 1 << 20;
const CHUNK_BYTES = 1 << 18;
/** Enough to recognise gzip, BGZF and ZIP. */
const SIGNATURE_BYTES = 512;

/** The empty block that ends every BGZF file (SAM specification, 4.1.2). */
export const BGZF_END = Buffer.from('1f8b08040000000000ff0600424302001b0003000000000000000000', 'hex');

const isGzip = (head: Buffer) => head[0] === 0x1f && head[1] === 0x8b;
const isBgzf = (head: Buffer) => ((head[3] ?? 0) & 4) !== 0 && head.toString('latin1', 12, 14) === 'BC';

/** Looks at the start of a stream, which can be read only once, and gives the whole stream back. */
export async function peek(
  chunks: AsyncIterable<Buffer>,
): Promise<{ head: Buffer; chunks: AsyncIterable<Buffer> }> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Buffer = Buffer.alloc(0);
  while (head.length < SIGNATURE_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole() {
    try {
      if (head.length > 0) yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, chunks: whole() };
}

async function* storedBytes({ path, name, open }: FileSource): AsyncIterable<Buffer> {
  try {
    if (open) return yield* (await open()) as AsyncIterable<Buffer>;
    const stream = path === '-' ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    yield* stream as AsyncIterable<Buffer>;
  } catch (error) {
    // Node names no path when it reads a folder.
    if (errorCode(error) === 'EISDIR') throw new InputError('core:file.isFolder', { path: name });
    if (errorCode(error) === 'ENOENT') throw new InputError('core:file.missing', { path: name });
    throw error;
  }
}

/** BGZF that is cut between two blocks is still valid gzip: only its missing last block shows the loss. */
async function* requireBgzfEnd(chunks: AsyncIterable<Buffer>, file: string): AsyncIterable<Buffer> {
  let tail: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    tail = Buffer.concat([tail, chunk.subarray(-BGZF_END.length)]).subarray(-BGZF_END.length);
    yield chunk;
  }
  if (!tail.equals(BGZF_END)) throw new InputError('decoding:truncated', { file });
}

async function* gunzip(chunks: AsyncIterable<Buffer>, file: string): AsyncIterable<Buffer> {
  const packed = Readable.from(chunks, { objectMode: false });
  try {
    // A failure of either stream surfaces in the iteration, so the callback has nothing to do.
    yield* pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) as AsyncIterable<Buffer>;
  } catch (error) {
    const code = errorCode(error);
    if (!code?.startsWith('Z_')) throw error;
    throw new InputError(code === 'Z_BUF_ERROR' ? 'decoding:truncated' : 'decoding:corrupt', { file });
  }
}

/** Stops at the first chunk past the limit. */
export async function* limitBytes(
  chunks: AsyncIterable<Buffer>,
  file: string,
  maxBytes: number,
): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new InputError('decoding:tooLarge', { file, megabytes: maxBytes / MEGABYTE });
    yield chunk;
  }
}

/** A file's content, unpacked if it is gzip or bgzip, whatever it is called. */
export async function* readBytes(source: FileSource, options: ByteOptions = {}): AsyncIterable<Buffer> {
  const file = source.name;
  const { head, chunks } = await peek(storedBytes(source));
  const content = isGzip(head) ? gunzip(isBgzf(head) ? requireBgzfEnd(chunks, file) : chunks, file) : chunks;
  yield* limitBytes(content, file, options.maxBytes ?? Infinity);
}
