import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { kindOfRow, matchKeys } from '../../src/core/findings/registry.js';
import { formatVariant } from '../../src/core/format/variant-cell.js';

const event = (alt, more = {}) => ({ chrom: 'chrX', pos: 100, ref: 'N', alt, end: 5100, ...more });
const keyOf = (row) => kindOfRow(row).key(row);

describe('a key', () => {
  it('of a small variant, and of an event whose ALT says what it is, is as every release wrote it', () => {
    expect(keyOf({ chrom: 'chr17', pos: 43124027, ref: 'ACT', alt: 'A' })).toBe('17-43124027-ACT-A');
    expect(keyOf(event('<DEL>', { copy_number: 1 }))).toBe('X-100-N-<DEL>-5100');
    expect(keyOf(event('<CNV>'))).toBe('X-100-N-<CNV>-5100');
  });

  it('tells a loss from a gain when both are written <CNV>', () => {
    expect(keyOf(event('<CNV>', { copy_number: 1 }))).toBe('X-100-N-<CN1>-5100');
    expect(keyOf(event('<CNV>', { copy_number: 2.1 }))).toBe('X-100-N-<CN2>-5100');
  });
});

describe('two keys name one finding', () => {
  it.each([
    ['1-100-A-<DEL>-5100', '1-101-C-<DEL>-5100', true],
    ['1-100-A-<DEL>-5100', '1-80-C-<DEL>-5120', true],
    ['1-100-A-<DEL>-5100', '1-100-A-<DEL>-5121', false],
    ['1-100-A-<DEL>-5100', '1-100-A-<DUP>-5100', false],
    ['1-100-A-<DEL>-5100', '2-100-A-<DEL>-5100', false],
    ['1-100-A-<DEL>-115', '1-116-A-<DEL>-131', false],
    ['X-100-N-<CN1>-5100', 'X-100-N-<CN2>-5100', false],
    ['4-100-C-<STR20>-160', '4-100-C-<STR45>-160', false],
    ['1-100-A-<INS:ME:ALU>', '1-110-G-<INS:ME:ALU>', true],
    ['1-100-A-A[chr2:500[', '1-102-G-G[chr2:503[', true],
    ['1-100-A-A[chr2:500[', '1-100-A-A]chr2:500]', false],
    ['1-100-A-A[chr2:500[', '1-100-A-[chr2:500[A', false],
    ['1-100-A-A[chr2:500[', '1-100-A-A[chr3:500[', false],
    ['1-100-A-T', '1-101-A-T', false],
  ])('%s and %s: %s', (key, other, isSame) => {
    expect(matchKeys([key], [other]).get(key)).toBe(isSame ? other : undefined);
  });

  it('whichever comes first, and an exact key is preferred to any other', () => {
    const near = fc.integer({ min: 0, max: 60 });
    const key = fc
      .tuple(near, near, fc.constantFrom('<DEL>', '<DUP>'))
      .map(([start, end, alt]) => `1-${100 + start}-A-${alt}-${300 + end}`);
    fc.assert(
      fc.property(key, key, (a, b) => {
        expect(matchKeys([a], [b]).size).toBe(matchKeys([b], [a]).size);
        expect(matchKeys([a], [b, a]).size).toBe(0);
      }),
    );
  });
});

it('a deletion of several genes is named by them all, and by no one transcript', () => {
  const row = event('<DEL>', {
    gene: 'ONE',
    genes: 'ONE&TWO',
    transcript: 'NM_1.1',
    exon: '3-9',
    cdna: null,
    gene_parts: 'ONE exons=3-9 partly=3&TWO whole',
  });
  expect(formatVariant(row)).toBe('ONE ex3-9, TWO chrX:101-5100 <DEL>');
  expect(kindOfRow(row).wording(row, { language: 'en', cell: (key) => row[key] ?? '' })).toMatchObject({
    gene: 'ONE, TWO',
    transcript: '',
    cdna: 'Deletion, ONE: part of exon 3, exons 4-9; TWO: whole gene',
    effect: '5,000 bp',
  });
});
