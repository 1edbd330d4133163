import { describe, expect, it } from 'vitest';
import { detectionLimit } from '../../../src/genomics/calling/detection.js';
import { binomialAtMost, fisherExact, sumPhreds } from '../../../src/genomics/calling/statistics.js';

describe('statistics', () => {
  it('agree with sums done by hand', () => {
    expect(binomialAtMost(2, 10, 0.5)).toBeCloseTo((1 + 10 + 45) / 1024, 12);
    expect(fisherExact([4, 0], [0, 4])).toBeCloseTo(2 / 70, 12);
    expect(fisherExact([3, 1], [1, 3])).toBeCloseTo(34 / 70, 12);
    expect(sumPhreds([5000, 5000])).toBeCloseTo(5000 - 10 * Math.log10(2), 9);
  });
});

describe('the detection limit', () => {
  it('falls with depth towards the least fraction that passes, and rises with noise', () => {
    const limits = [20, 100, 500, 5000].map((depth) => detectionLimit(depth, 1e-4)!);
    expect(limits).toEqual(limits.toSorted((a, b) => b - a));
    expect(limits[3]).toBeGreaterThan(0.01);
    expect(limits[3]).toBeLessThan(0.013);
    expect(detectionLimit(500, 5e-3)).toBeGreaterThan(limits[2]);
  });

  it('does not exist without reads', () => {
    expect([0, 1].map((depth) => detectionLimit(depth, 1e-4))).toEqual([null, null]);
  });
});
