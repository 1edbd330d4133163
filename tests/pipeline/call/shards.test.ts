import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mergeIntervals } from '../../../src/genomics/intervals.js';
import { planShards } from '../../../src/pipeline/call/shards.js';

it('puts every base in exactly one shard, and tells each block where the one before it ends', () => {
  const span = fc.tuple(fc.constantFrom('a', 'b'), fc.nat(100_000), fc.integer({ min: 1, max: 20_000 }));
  const property = fc.property(fc.array(span), fc.integer({ min: 1, max: 1e6 }), (spans, reads) => {
    const regions = mergeIntervals(
      spans.map(([chrom, start, length]) => ({ chrom, start, end: start + length })),
    );
    const blocks = planShards(
      regions,
      new Map([
        ['a', reads],
        ['b', reads],
      ]),
      10_000,
    ).flat();
    const parts = blocks.flatMap(({ chrom, regions: own }) => own.map((part) => ({ chrom, ...part })));
    const bases = (list) => list.reduce((sum, { start, end }) => sum + end - start, 0);
    expect(mergeIntervals(parts)).toEqual(regions);
    expect(bases(parts)).toBe(bases(regions));
    blocks.forEach(({ chrom, previousEnd }, at) => {
      expect(previousEnd).toBe(blocks[at - 1]?.chrom === chrom ? blocks[at - 1].regions.at(-1).end : 0);
    });
  });
  fc.assert(property);
});
