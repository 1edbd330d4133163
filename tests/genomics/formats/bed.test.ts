import { describe, expect, it } from 'vitest';
import { formatBed, placeOnGenome, readBed, readPrimers } from '../../../src/genomics/formats/bed.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { source, windows1251, workbook } from '../../support/text-files.js';

const CLEAN = 'chr1\t1000\t1200\tA\nchr2\t5\t50\tB\n';
const read = (content, name = 'panel.bed') => readBed(source(content, name));

describe('readBed', () => {
  it.each([
    [
      'browser and track lines, and a score',
      'browser position chr1:1-2\ntrack name="x y"\nchr1\t1000\t1200\tA\t900\nchr2\t5\t50\tB\t0\n',
    ],
    ['a row of totals', `${CLEAN}Total\t1005\t1250\n`],
    ['spaces', 'chr1  1000 1200   A\n chr2 5 50 B\n'],
    ['one row typed with spaces', 'chr1\t1000\t1200\tA\nchr2 5 50 B\n'],
    ['quoted commas with grouped digits', '"chr1","1,000","1,200","A"\n"chr2","5","50","B"\n'],
    [
      'a title, and Russian headings in another order',
      windows1251('Панель 2024\n\nГен;Конец;Начало;Хромосома\nA;1200;1000;chr1\n;;;\nB;50;5;chr2\n'),
    ],
    ['a commented header', '#Chr\tStart\tStop\tGeneName\nchr1\t1000\t1200\tA\n# more\nchr2\t5\t50\tB'],
    [
      'XLSX',
      workbook([
        ['chrom', 'start', 'end', 'name'],
        ['chr1', 1000, 1200, 'A'],
        ['chr2', 5, 50, 'B'],
      ]),
    ],
  ])('reads %s', async (_, content) => expect(formatBed((await read(content)).regions)).toBe(CLEAN));

  it('moves an interval list to 0-based starts and reads its build', async () => {
    const { regions, build } = await read(
      '@HD\tVN:1.0\n@SQ\tSN:chr1\tLN:249250621\nchr1\t1001\t1200\t-\tA\nchr1\t7\t7\t+\tB\n',
    );
    expect(formatBed(regions)).toBe('chr1\t1000\t1200\tA\t0\t-\nchr1\t6\t7\tB\t0\t+\n');
    expect(build).toBe('GRCh37');
  });

  it('reads an empty region as its one base, with a warning', async () => {
    expect(await read('chr1\t100\t100\n')).toMatchObject({
      regions: [{ start: 99, end: 100 }],
      warnings: [{ key: 'bed:points' }],
    });
  });

  it.each([
    ['a slip in the first row', 'chr1\t1O0\t200\nchr1\t300\t400\n', 'line 1: expected a contig'],
    [
      'a slip in the first row of an unusual contig',
      'synth1\t1O0\t200\nsynth1\t300\t400\n',
      'line 1: expected a contig',
    ],
    ['a row cut short', 'chr1\t100\t200\n\nchr1\t300\n', 'line 3: expected a contig'],
    ["a spreadsheet's rounded number", 'chr1\t1.23E+08\t1.23E+08\n', 'line 1: expected a contig'],
    ['a negative start', 'chr1\t-5\t200\n', 'line 1: expected a contig'],
    ['an end before the start', 'chr1\t200\t100\n', 'line 1: the end is before the start'],
    ['no regions', 'track name=x\n', 'holds no regions'],
  ])('refuses %s', (_, content, text) => expect(read(content)).rejects.toThrow(text));
});

describe('readPrimers', () => {
  it('finds the strand with or without a score', async () => {
    const { regions } = await readPrimers(source('chr1\t1\t20\tF\t0\t+\nchr1\t90\t110\tR\t-\n'));
    expect(regions.map(({ strand }) => strand)).toEqual(['+', '-']);
  });
  it('refuses a primer without one', () =>
    expect(readPrimers(source(CLEAN))).rejects.toThrow('line 1: the primer has no strand'));
});

describe('placeOnGenome', () => {
  const genome = genomeOf({ chr22: 'A'.repeat(300), chrM: 'A'.repeat(50) });
  const place = async (text) => formatBed(placeOnGenome(await read(text), genome).regions);

  it("maps names and takes the genome's order", async () =>
    expect(await place('MT 1 9\n22 100 200\n')).toBe('chr22\t100\t200\nchrM\t1\t9\n'));
  it('refuses what the genome lacks', async () => {
    await expect(place('22 1 9\n21 1 9\n')).rejects.toThrow('line 2: the reference has no contig “21”');
    await expect(place('22 1 301\n')).rejects.toThrow('past the end of chr22');
  });
});
