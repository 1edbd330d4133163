import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { preprocessingSchema } from '../../../src/core/analysis/preprocessing.js';
import { formatSegments, isDuplex, parseReadStructure } from '../../../src/core/analysis/read-structure.js';
import { ReadLayout } from '../../../src/genomics/umi/layout.js';
import { scratchFile } from '../../support/files.js';

const spelt = (text: string) =>
  Object.entries(parseReadStructure(text)!).flatMap(([track, segments]) =>
    segments ? `${track} ${formatSegments(segments)}` : [],
  );

describe('a read structure', () => {
  it.each([
    ['12M16S+T', ['R1 12M16S+T']],
    [' 2m1s+t,  2M1S+T ', ['R1 2M1S+T', 'R2 2M1S+T']],
    ['146T 8B9M 8B 146T', ['R1 146T', 'R2 146T', 'I1 8B9M', 'I2 8B']],
    ['+T +T 8B +M', ['R1 +T', 'R2 +T', 'I1 8B', 'I2 +M']],
  ])('%s is given to the reads', (text, reads) => expect(spelt(text)).toEqual(reads));

  it.each(['', '12M', '+M8T', '0M+T', '8X+T', '146T8B9M146T', '+T +T +T', '8M+T 8B 8B 8B', 'R1:8'])(
    '"%s" is refused',
    (readStructure) => expect(preprocessingSchema.safeParse({ readStructure }).success).toBe(false),
  );

  it('cannot be given beside the short form', () => {
    const both = { readStructure: '8M+T', umi: { location: 'R1', length: 8 } };
    expect(preprocessingSchema.safeParse(both).error!.issues[0].message).toBe('core:validation.umiTwice');
  });

  it('is duplex only with a UMI of one length at each end', () => {
    const texts = ['3M2S+T 3M2S+T', '3M+T 4M+T', '8M+T +T', '+T 8M 8M +T'];
    expect(texts.map((text) => isDuplex(parseReadStructure(text)!))).toEqual([true, false, false, false]);
  });

  it('is either refused or spelt back as it was given', () => {
    const word = fc.string({ unit: fc.constantFrom(...'018+TMBS', '8M', '+T') });
    fc.assert(
      fc.property(word, (text) => {
        const structure = parseReadStructure(text);
        return structure === null || formatSegments(structure.R1!) === text;
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

const record = (bases: string) => ({ name: 'r', bases, qualities: bases.toLowerCase() });
const fastq = (name: string, reads: string[]) => ({
  name,
  path: scratchFile(
    name,
    reads.map((bases, at) => `@r${at}\n${bases}\n+\n${'F'.repeat(bases.length)}\n`).join(''),
  ),
});
const layoutOf = (settings: object, files = { R1: { name: 'R1.fq', path: '' } }) =>
  new ReadLayout(preprocessingSchema.parse(settings), files);

describe('a layout', () => {
  it.each([
    [{ readStructure: '2M1S+T 2M1S+T' }, 'AC-GG', 'TACGT', 'AAACC'],
    [{ umi: { location: 'both', length: 2, skip: 1 } }, 'AC-GG', 'TACGT', 'AAACC'],
    [{ readStructure: '1S2M1S1M2T' }, 'CGA', 'CG', 'GGTAAACC'],
    [{ readStructure: '+T 2B+M +T' }, 'CATG', 'ACGTACGT', 'GGTAAACC'],
    [{ umi: { location: 'I1', length: 3, skip: 2 } }, 'CAT', 'ACGTACGT', 'GGTAAACC'],
    [{ readStructure: '3S+T' }, '', 'TACGT', 'GGTAAACC'],
  ])('%j takes the reads apart', (settings, umi, first, second) => {
    const reads = { R1: record('ACGTACGT'), R2: record('GGTAAACC'), I1: record('TTCATG') };
    expect(layoutOf(settings).takeUmi((track) => reads[track])).toBe(umi);
    expect([reads.R1, reads.R2]).toEqual([record(first), record(second)]);
  });

  const R1 = fastq('R1.fq', ['ACGTACGTAC', 'ACGTACGTAC', 'ACGT']);

  it.each([
    ['4M+T', {}, 'R1.fq: the read r2 has 4 bases, but its structure, 4M+T, needs at least 5.'],
    ['2M+T 2M+T', {}, 'R1.fq: the panel takes the UMI from R2, but the sample has no such file.'],
    ['2M+T +T', {}, "R1.fq: the panel's read structure describes two reads, but the sample has no R2."],
    ['+T 4M', { I1: fastq('I1.fq', ['NNNN', 'NNNN', 'ACGT']) }, 'I1.fq: where the panel expects the UMI'],
  ])('%s refuses files that do not fit', async (readStructure, others, message) => {
    await expect(layoutOf({ readStructure }, { R1, ...others }).check()).rejects.toThrow(message);
  });

  it('in the short form bears a stray short read, and not a file of them', async () => {
    await layoutOf({ umi: { location: 'R1', length: 4 } }, { R1 }).check();
    await expect(layoutOf({ umi: { location: 'R1', length: 10 } }, { R1 }).check()).rejects.toThrow(
      'at least 11',
    );
  });
});
