import { describe, expect, it } from 'vitest';
import { genomeOf } from '../../../src/genomics/genome.js';
import { genotypeFrom } from '../../../src/genomics/inheritance/genotype.js';
import { statedSupport } from '../../../src/genomics/inheritance/stated-support.js';
import { CHR1, vcf } from '../../support/annotation.js';
import { source } from '../../support/text-files.js';

const SNV = { chrom: '1', pos: 20, ref: 'C', alt: 'T' };

async function supportAt(records, allele = SNV) {
  const file = source(
    vcf(
      records.split('; ').map((record) => `1 ${record}`),
      { samples: 'S' },
    ),
    'father.vcf',
  );
  return (await statedSupport(file, null, [allele], genomeOf({ 1: CHR1 })))[0];
}

describe("a parent's record", () => {
  it.each([
    ['20 . C T . . . GT:AD:DP:GQ 0/0:30,0:30:90', 'ref'],
    ['20 . C T . . . GT:DP 0/0:30', 'ref'],
    ['20 . C T . . . GT:AD:DP:GQ 0/0:30,0:30:19', 'no_call'],
    ['20 . C T . . . GT:AD:DP:GQ 0/0:29,1:30:5', 'unclear'],
    ['20 . C T . . . GT:AD:DP 0/0:2,0:30', 'no_call'],
    ['20 . C T . . . GT:DP:PL 0/0:30:0,0,400', 'no_call'],
    ['20 . C T . . . GT:DP:FT 0/0:30:LowGQX', 'no_call'],
    ['20 . C T,G . . . GT:LAA:LAD:LPL 0/0::30:0', 'ref'],
    ['20 . C G,T . . . GT:LAA:LAD 0/0:2:27,3', 'unclear'],
    ['10 . A <NON_REF> . . END=40 GT:GQ:MIN_DP 0/0:60:30', 'ref'],
    ['10 . A <NON_REF> . . END=40 GT:GQ:MIN_DP 0/0:0:30', 'no_call'],
    ['10 . A . . LowGQX END=40 GT:DP 0/0:30', 'no_call'],
    ['20 . C . . . . GT:DP:RGQ 0/0:30:0', 'no_call'],
    ['10 . A <*> . . . GT:LEN:DP 0/0:11:30', 'ref'],
    ['10 . A <*> . . END=40 GT:LEN:DP 0/0:10:30', 'no_call'],
    ['10 . A <*> . . END=40 GT:DP 0/0:30; 20 . C T . . . GT:DP:GQ 0/0:30:0', 'no_call'],
    ['20 . CTA TTG,TTA . . . GT:AD 0/1:15,15,0', 'het'],
    ['20 . CTA TTG . . . GT:DP 0/1:30; 20 . C T . . . GT:DP 0/0:30', 'no_call'],
    ['20 . CTA TTG . . . GT:AD 0/0:30,0', 'ref'],
  ])('%s is %s', async (records, genotype) => {
    expect(genotypeFrom(await supportAt(records))).toBe(genotype);
  });

  it.each([
    ['GT:GQ 0/1:3', true],
    ['GT:GQ 0/1:50', false],
    ['GT:GQ:PL 0/1:3:400,0,3', false],
    ['GT:GQ 1/1:6', false],
  ])('of a carrier with %s leaves doubt: %s', async (sample, isDoubtful) => {
    expect(await supportAt(`20 . C T . . . ${sample}`)).toMatchObject({ isDoubtful });
  });

  it('can lack a deletion by its own record, but not by a block', async () => {
    const deletion = { ...SNV, alt: '<DEL>', end: 30 };
    expect(genotypeFrom(await supportAt('20 . C <DEL> . . END=30 GT:DP 0/0:30', deletion))).toBe('ref');
    expect(genotypeFrom(await supportAt('10 . A <*> . . END=40 GT:DP 0/0:30', deletion))).toBe('no_call');
  });
});
