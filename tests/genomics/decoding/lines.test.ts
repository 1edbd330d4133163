import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BGZF_END, MEGABYTE } from '../../../src/genomics/decoding/bytes.js';
import { readLines, splitLines } from '../../../src/genomics/decoding/lines.js';
import { scratch } from '../../support/files.js';
import { source, windows1251 } from '../../support/text-files.js';

async function linesOf(batches) {
  const all = [];
  for await (const { lines, firstLine } of batches) {
    expect(firstLine).toBe(all.length + 1);
    all.push(...lines);
  }
  return all;
}
const read = (content, options) => linesOf(readLines(source(content), options));

describe('readLines', () => {
  const lines = ['chr1\t10\tГен', '', 'chr2\t20\tобразец'];
  const text = `${lines.join('\n')}\n`;

  it.each([
    ['UTF-8', text],
    ['no last line end', text.trimEnd()],
    ['a byte order mark', `\uFEFF${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16 without a mark', Buffer.from(text, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['Windows-1251', windows1251(text)],
    ['gzip', gzipSync(text)],
    ['gzip in two members', Buffer.concat([gzipSync(text.slice(0, 5)), gzipSync(text.slice(5))])],
  ])('reads %s', async (_, content) => expect(await read(content)).toEqual(lines));

  const names = ['Иванова А.', 'Ли', 'Ян', 'ЦОЙ', 'ж', 'Я', 'Щербакова Эльвира Юрьевна'];
  it.each([
    ['UTF-8', (written) => Buffer.from(written)],
    ['Windows-1251', windows1251],
    ['UTF-16', (written) => Buffer.from(`\uFEFF${written}`, 'utf16le')],
    ['big-endian UTF-16', (written) => Buffer.from(`\uFEFF${written}`, 'utf16le').swap16()],
  ])(
    'reads a lone Russian name in %s, even after letters that open a picture or a program',
    async (_, save) => {
      for (const before of ['', 'id,name\n1,', 'BMPR2;', 'MZ-1\t', 'ID3,'])
        for (const name of names) expect((await read(save(before + name))).join('\n')).toBe(before + name);
    },
  );

  it.each([
    ['UTF-8', (written) => Buffer.from(written)],
    ['Windows-1251', windows1251],
  ])('reads a first Russian word in %s that begins at the end of a late chunk', async (_, save) => {
    const plain = 'a'.repeat(MEGABYTE - 2);
    expect((await read(save(`${plain}\nИванова\n`)))[1]).toBe('Иванова');
  });

  it('gives the same lines wherever the chunks are cut', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', '\t', 'я', '🧬'), minLength: 1, maxLength: 200 });
    const cases = [
      fc.array(line, { maxLength: 30 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.integer({ min: 1, max: 99 }),
    ];
    await fc.assert(
      fc.asyncProperty(...cases, async (written, end, size) => {
        const bytes = Buffer.from(written.map((each) => each + end).join(''));
        async function* chunks() {
          for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
        }
        expect(await linesOf(splitLines(chunks(), 'file'))).toEqual(written);
      }),
    );
  });

  it.each([
    ['a cut gzip', gzipSync(text).subarray(0, 25), 'decoding:truncated'],
    ['a damaged gzip', gzipSync(text).fill(0xff, 12, 20), 'decoding:corrupt'],
    ['bgzip cut between blocks', Buffer.concat([BGZF_END, gzipSync(text)]), 'decoding:truncated'],
    [
      'UTF-8 that goes on in Windows-1251',
      Buffer.concat([Buffer.from(text.repeat(20_000)), windows1251(text)]),
      'decoding:mixedEncodings',
    ],
    ['a binary file', Buffer.from([1, 0, 0, 7, 9, 0, 0, 0]), 'decoding:notText'],
  ])('refuses %s', (_, content, key) => expect(read(content)).rejects.toMatchObject({ key }));

  it('refuses what is past its limits, counting unpacked bytes', async () => {
    const long = gzipSync(`a\n${'x'.repeat(3 * MEGABYTE)}`);
    await expect(read(long, { maxLineBytes: MEGABYTE })).rejects.toThrow(
      'line 2: the line is longer than the limit of 1 MB',
    );
    await expect(read(long, { maxBytes: 2 * MEGABYTE })).rejects.toThrow('more than 2 MB');
  });

  it('names a folder as one', () =>
    expect(linesOf(readLines({ path: scratch(), name: 'reads' }))).rejects.toThrow('reads is a folder'));
});
