import { expect, it } from 'vitest';
import { stackReads } from '../../src/genomics/pileup/stack.js';

it('shows all the few reads of a rare variant in a pileup that is thinned', () => {
  const read = (bases: string) => ({
    start: 0,
    cigar: [3 << 4],
    bases,
    qualities: null,
    isReverse: false,
    mappingQuality: 60,
  });
  const alignments = Array.from({ length: 5000 }, (_, at) => read(at % 200 === 0 ? 'AGA' : 'ACA'));
  const { reads } = stackReads(
    alignments,
    { chrom: '1', pos: 2, ref: 'C', alt: 'G' },
    { start: 0, end: 3 },
    500,
  );
  expect(reads.filter(({ allele }) => allele === 'alt')).toHaveLength(25);
  expect(reads.length).toBeLessThanOrEqual(500);
});
