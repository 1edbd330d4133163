import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../../src/core/errors.js';
import { readFastq } from '../../../src/genomics/formats/fastq/records.js';
import { surveyFastq } from '../../../src/genomics/formats/fastq/survey.js';
import { readInStep, readInterleaved } from '../../../src/genomics/formats/fastq/tracks.js';
import { scratch, scratchFile } from '../../support/files.js';

const folder = scratch();
const file = (content: string | Buffer, name = 'reads.fq') => ({
  path: scratchFile(name, content, folder),
  name,
});
const record = (name: string, bases = 'ACGT', qualities = 'I'.repeat(bases.length)) =>
  `@${name}\n${bases}\n+\n${qualities}\n`;
const many = (count: number, suffix = '', bases = 'ACGT') =>
  Array.from({ length: count }, (_, index) => record(`r${index}${suffix}`, bases)).join('');

async function all<Item>(batches: AsyncIterable<Item[]>) {
  let items: Item[] = [];
  for await (const batch of batches) items = items.concat(batch);
  return items;
}

describe('readFastq', () => {
  const clean = record('a 1:N:0', 'ACGN', '@+II') + record('b/1');
  it.each(
    Object.entries({
      clean,
      gzip: gzipSync(clean),
      'two gzip members': Buffer.concat([gzipSync(clean.slice(0, 9)), gzipSync(clean.slice(9))]),
      CRLF: clean.replaceAll('\n', '\r\n'),
      'a BOM': `\uFEFF${clean}`,
      'no last line feed': clean.trimEnd(),
      'empty lines': `\n${clean.replace('@b', '\n@b')}\n\n`,
      'lower case and a dot': clean.replace('ACGN', 'acg.'),
    }),
  )('reads a file with %s', async (_, content) => {
    expect(await all(readFastq(file(content)))).toEqual([
      { name: 'a', bases: 'ACGN', qualities: '@+II' },
      { name: 'b', bases: 'ACGT', qualities: 'IIII' },
    ]);
  });

  const damaged = gzipSync(many(5000));
  it.each([
    ['fastq:notFastq', 1, '>chr1\nACGT\n>chr2\nACGT\n'],
    ['fastq:notFastq', 1, 'chr1\t1\t2\n'],
    ['fastq:notFastq', 1, 'x'.repeat(300_000)],
    ['fastq:unevenRecord', 30_001, many(30_000) + record('x', 'ACGT', 'II')],
    ['fastq:badRecord', 2, `${record('a')}ACGT\n${many(2)}`],
    ['fastq:badBases', 1, record('a', '0123')],
    ['fastq:badQualities', 1, record('a', 'ACGT', 'II I')],
    ['fastq:longRead', 1, record('a', 'A'.repeat(1001))],
    ['fastq:cutRecord', 3, `${many(2)}@x\nAC`],
    ['decoding:truncated', undefined, damaged.subarray(0, -100)],
    ['decoding:corrupt', undefined, Buffer.concat([damaged.subarray(0, -8), Buffer.alloc(8)])],
  ])('fails with %s at record %s', async (key, number, content) => {
    const params = { file: 'reads.fq', ...(number && { record: number }) };
    await expect(all(readFastq(file(content)))).rejects.toMatchObject({ kind: 'input', key, params });
  });

  it('gives only whole records or an input error, whatever is done to a file', async () => {
    const property = fc.asyncProperty(
      fc.nat(60),
      fc.nat(20),
      fc.string({ maxLength: 5 }),
      async (at, cut, added) => {
        const text = many(4);
        const outcome = await all(readFastq(file(text.slice(0, at) + added + text.slice(at + cut)))).catch(
          (error) => error,
        );
        return (
          outcome instanceof InputError ||
          outcome.every((each) => each.bases.length === each.qualities.length)
        );
      },
    );
    await fc.assert(property);
  });
});

describe('the files of a lane', () => {
  it.each([
    ['/1', '/2'],
    [' 1:N', ' 2:N'],
    ['.1', '.2'],
  ])('pairs %s with %s though reads differ in length', async (first, second) => {
    const pairs: string[] = [];
    for await (const [R1, R2] of readInStep([
      file(many(9000, first), '1'),
      file(many(9000, second, 'A'.repeat(90)), '2'),
    ]))
      pairs.push(...R1.map(({ name }, at) => `${parseInt(name.slice(1))}-${parseInt(R2[at].name.slice(1))}`));
    expect(pairs).toEqual(Array.from({ length: 9000 }, (_, index) => `${index}-${index}`));
  });

  it('names both files when counts or names differ', async () => {
    const R1 = file(many(1000), 'R1');
    await expect(all(readInStep([R1, file(many(600), 'R2')]))).rejects.toThrow(/R2 and R1 .* after 600/);
    await expect(all(readInStep([R1, file(many(1000).replace('@r7\n', '@x\n'), 'R2')]))).rejects.toThrow(
      /R1 and R2 .* record 8 is r7/,
    );
  });

  it('recognises mates in one file, and a read that lacks its mate', async () => {
    const pairs = ['a/1', 'a/2', 'b/1', 'b/2'].map((name) => record(name)).join('');
    expect(await surveyFastq(file(pairs))).toMatchObject({ isInterleaved: true });
    expect(await surveyFastq(file(many(4)))).toMatchObject({ isInterleaved: false, isPhred64: false });
    await expect(all(readInterleaved(file(pairs + record('c/1'))))).rejects.toMatchObject({
      params: { record: 5 },
    });
  });

  it('recognises old qualities and the adapter', async () => {
    const survey = await surveyFastq(file(record('a', 'ACCTGTCTCTTATACA', 'hhhhhhhhhhhhhhBB')));
    expect(survey).toMatchObject({ isPhred64: true, adapter: 'CTGTCTCTTATACACATCT' });
  });
});
