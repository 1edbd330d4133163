import { isAscii } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { InputError } from '../../core/errors.js';

/** What a laboratory's programs write. Left to choose among all, the library misreads most short Russian tables. */
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1251'];
const SAMPLE_BYTES = 64 * 1024;
const NO_BYTES = Buffer.alloc(0);
/** They show the library that a file's last letter is whole, and not the start of one in UTF-8. */
const END_SPACES = Buffer.from('  ');

/**
 * Where the bytes begin that say anything of their encoding, at a whole UTF-16 unit. Shown the letters before
 * them, the library would take a file that opens with `BMPR2` for a picture.
 */
const sampleStart = (bytes: Buffer): number => bytes.findIndex((byte) => byte === 0 || byte > 0x7f) & ~1;

async function decoderFor(sample: Buffer, file: string): Promise<TextDecoder> {
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(sample, {
    includeEncodings: ENCODINGS,
    noMatchEncoding: 'cp1251',
    compatNames: false,
  });
  if (!encoding) throw new InputError('decoding:notText', { file });
  // The library's names are Python's, in which `utf-16` leaves the byte order to the mark.
  const label = encoding === 'utf-16' && sample[0] === 0xfe ? 'utf-16be' : encoding.replace('16-', '16');
  return new TextDecoder(label, { fatal: true });
}

/**
 * Text in pieces. ASCII reads the same in each encoding, so the choice waits for the first other byte, however
 * far into the file: most files have none, and never pay the 0.1 s that the library takes to load.
 */
export async function* decodeText(chunks: AsyncIterable<Buffer>, file: string): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  let held: Buffer = NO_BYTES;
  const decodeHeld = async (stream: boolean) => {
    decoder ??= await decoderFor(
      Buffer.concat([held.subarray(sampleStart(held)), stream ? NO_BYTES : END_SPACES]),
      file,
    );
    try {
      return decoder.decode(held, { stream });
    } catch {
      throw new InputError('decoding:mixedEncodings', { file });
    }
  };
  for await (const chunk of chunks) {
    held = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    if (!decoder && isAscii(held) && !held.includes(0)) yield held.toString('latin1');
    else if (decoder || held.length - sampleStart(held) >= SAMPLE_BYTES) yield await decodeHeld(true);
    else continue;
    held = NO_BYTES;
  }
  if (decoder || held.length > 0) yield await decodeHeld(false);
}
