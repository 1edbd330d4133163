import { describe, expect, it } from 'vitest';
import { applyPloidy, sexSpecificIndex, sexToCallBy } from '../../../src/genomics/calling/ploidy.js';

const grch38 = sexSpecificIndex({
  contigs: [
    { name: 'chrX', length: 156_040_895 },
    { name: 'chrY', length: 57_227_415 },
  ],
});
const [LAST_OF_PAR1, FIRST_AFTER] = [2_781_479, 2_781_480];

describe('ploidy', () => {
  it.each([
    ['male', 'chrX', LAST_OF_PAR1, 'hom', 0, { hz: 'hom', filter: 'PASS' }],
    ['male', 'chrX', FIRST_AFTER, 'hom', 0, { hz: 'hemi', filter: 'PASS' }],
    ['male', 'chrX', FIRST_AFTER, 'het', 10, { hz: 'hemi', filter: 'PASS' }],
    ['male', 'chrX', FIRST_AFTER, 'het', 99, { hz: 'het', filter: 'PASS', flags: 'possible_mosaic' }],
    ['male', 'chrX', LAST_OF_PAR1, 'het', 99, { hz: 'het', filter: 'PASS', flags: null }],
    ['female', 'chrX', FIRST_AFTER, 'het', 99, { hz: 'het', filter: 'PASS', flags: null }],
    ['female', 'chrY', FIRST_AFTER, 'hom', 0, { filter: 'ploidy_conflict' }],
    ['unknown', 'chrX', FIRST_AFTER, 'hom', 0, { hz: 'hom', filter: 'PASS', flags: 'unknown_ploidy' }],
    ['unknown', 'chr1', FIRST_AFTER, 'hom', 0, { flags: null }],
  ])('%s, %s:%i %s with a second allele at %i', (sex, chrom, pos, hz, quality, expected) => {
    expect(applyPloidy({ chrom, pos, hz, filter: 'PASS', flags: null }, quality, sex, grch38)).toMatchObject(
      expected,
    );
  });

  it.each([
    ['male', 'low_fraction', 0.15, 'PASS'],
    ['male', 'low_fraction', 0.08, 'low_fraction'],
    ['male', 'low_fraction&strand_bias', 0.15, 'low_fraction&strand_bias'],
    ['female', 'low_fraction', 0.15, 'low_fraction'],
  ])('%s, %s on X at %f', (sex, filter, ab, expected) => {
    const call = { chrom: 'chrX', pos: FIRST_AFTER, hz: 'het', filter, flags: null, ab };
    expect(applyPloidy(call, 99, sex, grch38).filter).toBe(expected);
  });

  it('follows the declared sex unless the reads contradict it', () => {
    expect([sexToCallBy('male', 'unknown'), sexToCallBy('male', 'male')]).toEqual(['male', 'male']);
    expect([sexToCallBy('male', 'female'), sexToCallBy('unknown', 'male')]).toEqual(['unknown', 'unknown']);
  });
});
