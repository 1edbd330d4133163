import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  countBases,
  intersectIntervals,
  IntervalIndex,
  padIntervals,
  subtractIntervals,
} from '../../src/genomics/intervals.js';

const interval = fc
  .tuple(fc.constantFrom('a', 'b'), fc.nat(60), fc.integer({ min: 1, max: 25 }))
  .map(([chrom, start, length]) => ({ chrom, start, end: start + length }));
const intervals = fc.array(interval, { maxLength: 8 });
const listed = (list) =>
  list.flatMap(({ chrom, start, end }) =>
    Array.from({ length: end - start }, (_, at) => chrom + (start + at)),
  );
const distinct = (list) => [...new Set(listed(list))].sort();

it('does arithmetic as sets of bases do', () =>
  fc.assert(
    fc.property(intervals, intervals, (first, second) => {
      const others = new Set(listed(second));
      expect(countBases(first)).toBe(distinct(first).length);
      expect(listed(intersectIntervals(first, second)).sort()).toEqual(
        distinct(first).filter((base) => others.has(base)),
      );
      expect(listed(subtractIntervals(first, second)).sort()).toEqual(
        distinct(first).filter((base) => !others.has(base)),
      );
    }),
  ));

it('finds what a scan of all intervals finds', () =>
  fc.assert(
    fc.property(intervals, interval, (all, { chrom, start, end }) => {
      const expected = all.filter((each) => each.chrom === chrom && each.start < end && each.end > start);
      const index = new IntervalIndex(all);
      expect(new Set(index.overlapping(chrom, start, end))).toEqual(new Set(expected));
      expect(index.overlaps(chrom, start, end)).toBe(expected.length > 0);
    }),
  ));

it('pads within the contig', () => {
  const ends = [
    { chrom: 'a', start: 3, end: 5 },
    { chrom: 'a', start: 25, end: 28 },
  ];
  expect(padIntervals(ends, 10, () => 30)).toEqual([{ chrom: 'a', start: 0, end: 30 }]);
});
