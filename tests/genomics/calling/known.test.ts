import { expect, it } from 'vitest';
import { judgeKnown } from '../../../src/genomics/calling/known.js';

it.each([
  ['one molecule, however clean the reads', 1, 1000, 1e-7, false],
  ['two molecules of a clean indel', 2, 1000, 1e-5, true],
  ['two molecules where errors give as many', 2, 5000, 1e-4, false],
  ['ten molecules there', 10, 5000, 1e-4, true],
  ['ten molecules in a repeat that slips', 10, 1000, 0.005, false],
])('a known variant on %s', (_, carriers, depth, errorRate, isDetected) => {
  expect(judgeKnown({ carriers, depth }, errorRate).isDetected).toBe(isDetected);
});

it('has a limit that follows the depth, and none with no reads', () => {
  const limitAt = (depth) => judgeKnown({ carriers: 0, depth }, 1e-6).limit;
  // Two or more of a Poisson count come 19 times in 20 when its mean is 4.74.
  expect(limitAt(1000)).toBeCloseTo(4.74 / 1000, 3);
  expect(limitAt(10_000)).toBeCloseTo(4.74 / 10_000, 3);
  expect([limitAt(0), limitAt(1)]).toEqual([null, null]);
});
