import { open, type FileHandle } from 'node:fs/promises';
import { promisify } from 'node:util';
import { crc32, deflateRaw } from 'node:zlib';
import { BGZF_END } from '../../decoding/bytes.js';

/** As in bgzip: even data that does not compress then fits a block of 64 KiB. */
const BLOCK_BYTES = 0xff00;
const HEADER_BYTES = 18;
/** Annotated text packs nearly as well at this level as at bgzip's 6, in half the time. */
const LEVEL = 3;

const deflate = promisify(deflateRaw);

async function packBlock(text: Buffer): Promise<Buffer> {
  const body = await deflate(text, { level: LEVEL, chunkSize: 1 << 16 });
  const block = Buffer.concat([BGZF_END.subarray(0, HEADER_BYTES), body, Buffer.alloc(8)]);
  block.writeUInt16LE(block.length - 1, HEADER_BYTES - 2);
  block.writeUInt32LE(crc32(text), block.length - 8);
  block.writeUInt32LE(text.length, block.length - 4);
  return block;
}

/** Writes bgzip's format. Every block but the last is full, so a place in the text tells its block. */
export class BgzfWriter {
  private pending: Buffer = Buffer.alloc(0);
  private readonly blockStarts = [0];
  /** The last blocks, which are packed and written while the caller makes the next text. */
  private writing = Promise.resolve();

  private constructor(private readonly file: FileHandle) {}

  static async create(path: string): Promise<BgzfWriter> {
    return new BgzfWriter(await open(path, 'w'));
  }

  async write(data: string | Buffer): Promise<void> {
    const text = Buffer.concat([this.pending, typeof data === 'string' ? Buffer.from(data) : data]);
    const whole = text.length - (text.length % BLOCK_BYTES);
    this.pending = text.subarray(whole);
    if (whole === 0) return;
    await this.writing;
    this.writing = this.writeBlocks(text.subarray(0, whole));
    // The next call meets a failure.
    this.writing.catch(() => undefined);
  }

  private async writeBlocks(text: Buffer): Promise<void> {
    const packing: Promise<Buffer>[] = [];
    for (let at = 0; at < text.length; at += BLOCK_BYTES)
      packing.push(packBlock(text.subarray(at, at + BLOCK_BYTES)));
    const blocks = await Promise.all(packing);
    for (const { length } of blocks) this.blockStarts.push(this.blockStarts.at(-1)! + length);
    await this.file.writeFile(Buffer.concat(blocks));
  }

  async finish(): Promise<void> {
    await this.writing;
    await this.writeBlocks(this.pending);
    await this.file.writeFile(BGZF_END);
    await this.close();
  }

  /** Without `finish`, it leaves a file that readers see to be cut short. */
  async close(): Promise<void> {
    await this.writing.catch(() => undefined);
    await this.file.close();
  }

  /** The index's name for a byte of the text, once the file is finished. */
  virtualOffset(textOffset: number): bigint {
    return (
      (BigInt(this.blockStarts[Math.floor(textOffset / BLOCK_BYTES)]!) << 16n) |
      BigInt(textOffset % BLOCK_BYTES)
    );
  }
}
