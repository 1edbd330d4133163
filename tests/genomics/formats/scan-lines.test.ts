import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LineScanner } from '../../../src/genomics/formats/tabix/scan-lines.js';
import { mergeIntervals } from '../../../src/genomics/intervals.js';

const VCF = { chrom: 1, start: 2, end: 4, isVcf: true, isOneBased: true };
const SCORES = { ...VCF, end: 0, isVcf: false };

const site = fc.record({
  gap: fc.oneof(fc.nat(3), fc.nat(200)),
  bases: fc.oneof(
    { arbitrary: fc.constant(1), weight: 30 },
    { arbitrary: fc.integer({ min: 2, max: 3000 }), weight: 1 },
  ),
});

describe('the scanner of indexed lines', () => {
  it.each([
    ['a VCF, in which a long REF reaches a span from afar', VCF],
    ['a table of scores', SCORES],
  ])('leaps over no line that a span touches in %s', (_, columns) => {
    const sites = fc.array(site, { minLength: 200, maxLength: 400 });
    const starts = fc.array(fc.nat(20_000), { minLength: 1, maxLength: 12 });
    fc.assert(
      fc.property(sites, starts, (drawn, wanted) => {
        let start = 0;
        const lines = drawn.map(({ gap, bases }) => {
          start += gap;
          const text = `1\t${start + 1}\t.\t${'A'.repeat(bases)}\tC`;
          return { start, end: start + (columns.isVcf ? bases : 1), text };
        });
        const spans = mergeIntervals(wanted.map((at) => ({ chrom: '1', start: at, end: at + 40 })));
        const taken: string[] = [];
        const text = `${lines.map((line) => line.text).join('\n')}\n${'2\t1\t.\tA\tC\n'.repeat(30)}`;
        new LineScanner(columns, '1', spans, (line) => taken.push(line)).scan(Buffer.from(text));
        const touched = lines.filter((line) =>
          spans.some((span) => line.start < span.end && line.end > span.start),
        );
        expect(taken).toEqual(touched.map((line) => line.text));
      }),
      { seed: 23, numRuns: 60 },
    );
  });
});
