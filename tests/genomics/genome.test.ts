import { execFileSync } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BgzfWriter } from '../../src/genomics/formats/tabix/bgzf-writer.js';
import { openGenome } from '../../src/genomics/genome.js';
import { scratch, scratchFile } from '../support/files.js';

const [long] = fc.sample(
  fc.string({ unit: fc.constantFrom(...'ACGTacgtN'), minLength: 150_000, maxLength: 150_000 }),
  1,
);
const wrap = (bases: string, width: number) => bases.match(new RegExp(`.{1,${width}}`, 'g'))!.join('\n');
const fasta = `>chr17 a description\n${wrap(long, 70)}\n>chrM\nGATCACAGGT\n`;
const bgzipped = await (async () => {
  const path = scratchFile('genome.fa.gz', '');
  const writer = await BgzfWriter.create(path);
  await writer.write(fasta);
  await writer.finish();
  return readFileSync(path);
})();

describe('openGenome', () => {
  it.each([
    ['plain', () => fasta],
    ['CRLF', () => fasta.replaceAll('\n', '\r\n')],
    ['CR', () => fasta.replaceAll('\n', '\r')],
    ['no last line end', () => fasta.trimEnd()],
    ['one line a contig', () => `>chr17\n${long}\n>chrM\nGATCACAGGT\n\n`],
    [
      'uneven lines',
      () => `\uFEFF>chr17\n${long.slice(0, 7)} \n\n${wrap(long.slice(7), 50)}\n>chrM\nGATCACAGGT`,
    ],
    ['gzip', () => gzipSync(fasta)],
    ['bgzip', () => bgzipped],
  ])('reads a FASTA that is %s, and writes nothing beside it', async (_, content) => {
    const path = scratchFile('genome.fa', content());
    const home = scratch();
    for (const options of [{}, { home }, { home }]) {
      const genome = await openGenome(path, options);
      expect(genome.contigs).toEqual([
        { name: 'chr17', length: 150_000 },
        { name: 'chrM', length: 10 },
      ]);
      fc.assert(
        fc.property(fc.nat(150_000), fc.nat(20_000), (start, length) => {
          expect(genome.bases('17', start, start + length)).toBe(
            long.slice(start, start + length).toUpperCase(),
          );
        }),
        { numRuns: 30 },
      );
      expect(genome.bases('MT', -5, 50)).toBe('GATCACAGGT');
      genome.close();
    }
    expect(readdirSync(dirname(path))).toEqual(['genome.fa']);
  });

  it('reads past the fourth gigabyte of a file', async () => {
    const path = scratchFile('huge.fa', '>a\n');
    truncateSync(path, 5e9);
    appendFileSync(path, '\n>b\nACGT\n');
    writeFileSync(`${path}.fai`, `a\t${5e9 - 3}\t3\t${5e9 - 3}\t${5e9 - 2}\nb\t4\t${5e9 + 4}\t4\t5\n`);
    expect((await openGenome(path)).bases('b', 1, 4)).toBe('CGT');
  });

  it('does not trust an index left from an earlier version of the file', async () => {
    const path = scratchFile('genome.fa', '>a\nACGT\n>b\nGGCC\n');
    execFileSync('samtools', ['faidx', path]);
    writeFileSync(path, '>a\nACGTT\n>b\nGGC\n');
    expect((await openGenome(path)).bases('b', 0, 9)).toBe('GGC');
  });

  it.each([
    ['', 'genome:fasta.notFasta'],
    ['chr1\t1\t2\n', 'genome:fasta.notFasta'],
    ['>a\nAC\n>a\nGT\n', 'genome:fasta.repeatedContig'],
    [bgzipped.subarray(0, 9000), 'genome:fasta.damaged'],
  ])('refuses bad input %#', async (content, key) => {
    await expect(openGenome(scratchFile('bad.fa', content))).rejects.toMatchObject({ key, kind: 'input' });
  });
});
