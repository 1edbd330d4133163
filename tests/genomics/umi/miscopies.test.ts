import { expect, it } from 'vitest';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { mergeMiscopies } from '../../../src/genomics/umi/miscopies.js';

const merged = (reads: Record<string, number>) => mergeMiscopies(new Map(Object.entries(reads)));

it('gives a miscopy, and a miscopy of that, to the true UMI', () => {
  expect(merged({ ACGTACGTACGA: 3, ACGTACGTACGT: 40, TCGTACGTACGA: 1, GGGGCCCCAAAA: 1 })).toEqual([
    ['ACGTACGTACGT', 'ACGTACGTACGA', 'TCGTACGTACGA'],
    ['GGGGCCCCAAAA'],
  ]);
});

it('keeps apart two large families whose UMIs differ in one base', () => {
  expect(merged({ ACGTACGTACGT: 240, ACGTACGTACGA: 200 })).toHaveLength(2);
});

it('keeps apart two single reads whose short UMIs differ in one base', () => {
  expect(merged({ ACGT: 1, ACGA: 1 })).toHaveLength(2);
  expect(merged({ ACGT: 12, ACGA: 1 })).toHaveLength(1);
});

it('gives a UMI with an N to the largest family that it fits, however many reads it has', () => {
  expect(merged({ NCGT: 9, ACGT: 2, TCGT: 3, NNAA: 1 })).toEqual([['TCGT', 'NCGT'], ['ACGT'], ['NNAA']]);
});

it('does not run together the molecules of an amplicon whose UMIs are crowded', () => {
  const random = new Random(1);
  const reads = new Map(Array.from({ length: 5000 }, () => [random.bases(8, 0.5), random.integer(1, 8)]));
  expect(mergeMiscopies(reads).length).toBeGreaterThan(0.99 * reads.size);
});
