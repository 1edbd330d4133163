import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { IndexedFile, indexFits } from '../../../src/genomics/formats/tabix/indexed-file.js';
import { TabixWriter, VCF_LAYOUT } from '../../../src/genomics/formats/tabix/tabix-writer.js';
import { vcf } from '../../support/annotation.js';
import { scratch } from '../../support/files.js';

const lines = ['chr1', 'chr2'].flatMap((chrom) =>
  fc
    .sample(fc.tuple(fc.nat(3_000_000), fc.constantFrom(1, 1, 1, 1, 1, 1, 30, 2000)), {
      numRuns: 1500,
      unbiased: true,
    })
    .sort((a, b) => a[0] - b[0])
    .map(([start, length]) => ({
      chrom,
      start,
      end: start + length,
      text: `${chrom}\t${start + 1}\t.\t${'A'.repeat(length)}\tC\t.\t.\tN=имя`,
    })),
);

async function write(chosen: typeof lines) {
  const path = join(scratch(), 'calls.vcf.gz');
  const writer = await TabixWriter.create(path, VCF_LAYOUT, vcf([]));
  onTestFinished(() => writer.close());
  for (let at = 0; at < chosen.length; at += 700) await writer.write(chosen.slice(at, at + 700));
  await writer.finish();
  return path;
}

describe('TabixWriter', () => {
  it('writes an index through which bcftools and the reader find the same lines as a search of all', async () => {
    const path = await write(lines);
    const file = await IndexedFile.open(path, `${path}.tbi`);
    let found = 0;
    for (const [start, length] of fc.sample(
      fc.tuple(fc.nat(3_000_000), fc.integer({ min: 1, max: 90_000 })),
      25,
    )) {
      const expected = lines
        .filter((line) => line.chrom === 'chr2' && line.start < start + length && line.end > start)
        .map(({ text }) => text);
      const theirs = execFileSync(
        'bcftools',
        ['view', '-H', '-r', `chr2:${start + 1}-${start + length}`, path],
        { stdio: 'pipe' },
      );
      const ours: string[] = [];
      await file.read('2', { start, end: start + length }, (line) => ours.push(line));
      expect(theirs.toString().split('\n').filter(Boolean)).toEqual(expected);
      expect(ours).toEqual(expected);
      found += expected.length;
    }
    await file.close();
    expect(found).toBeGreaterThan(100);
  });

  it('is read over several spans as by a search of all lines', async () => {
    const path = await write(lines);
    const file = await IndexedFile.open(path, `${path}.tbi`);
    onTestFinished(() => file.close());
    const places = fc.uniqueArray(fc.nat(3000), { minLength: 1, maxLength: 60, size: 'max' });
    await fc.assert(
      fc.asyncProperty(places, fc.integer({ min: 1, max: 1000 }), async (starts, length) => {
        const spans = starts
          .sort((a, b) => a - b)
          .map((at) => ({ start: 1000 * at, end: 1000 * at + length }));
        const expected = lines.filter(
          ({ chrom, start, end }) =>
            chrom === 'chr1' && spans.some((span) => start < span.end && end > span.start),
        );
        const found = [];
        await file.readAll('1', spans, (text, place) => found.push({ chrom: 'chr1', text, ...place }));
        expect(found).toEqual(expected);
      }),
    );
  });

  it('refuses lines out of order', async () => {
    await expect(write([lines[0], lines.at(-1), lines[1]])).rejects.toMatchObject({
      key: 'annotation:index.unsorted',
    });
  });
});

describe('indexFits', () => {
  it("accepts a file's own index, by either program, and no other release's", async () => {
    const [whole, shorter] = [await write(lines), await write(lines.slice(0, -40))];
    expect(await indexFits(whole, `${whole}.tbi`)).toBe(true);
    expect(await indexFits(whole, `${shorter}.tbi`)).toBe(false);
    expect(await indexFits(shorter, `${whole}.tbi`)).toBe(false);

    const copy = join(scratch(), 'copy.vcf.gz');
    copyFileSync(whole, copy);
    execFileSync('bcftools', ['index', '--csi', copy], { stdio: 'pipe' });
    expect(await indexFits(copy, `${copy}.csi`)).toBe(true);
    writeFileSync(copy, readFileSync(whole).subarray(0, -28));
    expect(await indexFits(copy, `${copy}.csi`)).toBe(false);
  });
});
