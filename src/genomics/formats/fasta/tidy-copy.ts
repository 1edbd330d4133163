import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { errorCode, InputError } from '../../../core/errors.js';
import { compressionOf } from './byte-source.js';

const LINE_BASES = 60;

function tidy(file: string) {
  return async function* (chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
    let unfinishedHeader = '';
    let bases = '';
    let hasHeader = false;
    const wrap = (isLast: boolean) => {
      const whole = isLast ? bases.length : bases.length - (bases.length % LINE_BASES);
      let text = '';
      for (let at = 0; at < whole; at += LINE_BASES) text += `${bases.slice(at, at + LINE_BASES)}\n`;
      bases = bases.slice(whole);
      return text;
    };
    const decoder = new TextDecoder();
    for await (const chunk of chunks) {
      const pieces = (unfinishedHeader + decoder.decode(chunk, { stream: true })).split(/(>[^\r\n]*)/);
      unfinishedHeader = pieces.length > 1 && pieces.at(-1) === '' ? pieces.splice(-2)[0]! : '';
      for (const piece of pieces) {
        if (piece.startsWith('>')) {
          hasHeader = true;
          yield `${wrap(true)}${piece}\n`;
        } else {
          bases += piece.replace(/\s+/g, '');
          if (bases && !hasHeader) throw new InputError('genome:fasta.notFasta', { file });
          yield wrap(false);
        }
      }
    }
    yield wrap(true) + unfinishedHeader;
  };
}

/** Writes a FASTA that cannot be read by position (plain gzip, uneven lines) as one that can. */
export async function writeTidyCopy(path: string, copy: string): Promise<void> {
  const input = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    if (compressionOf(path) === 'none') await pipeline(input, tidy(path), createWriteStream(copy));
    else await pipeline(input, createGunzip({ chunkSize: 1 << 20 }), tidy(path), createWriteStream(copy));
  } catch (error) {
    if (errorCode(error)?.startsWith('Z_')) throw new InputError('genome:fasta.damaged', { file: path });
    throw error;
  }
}
