import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCalls } from '../../../../src/genomics/formats/vcf/calls.js';
import { vcf } from '../../../support/annotation.js';
import { collect, source } from '../../../support/text-files.js';

const callsOf = (record, { samples = 'S', header = [], column = undefined } = {}) =>
  collect(readCalls(source(vcf([record], { samples, header }), 'calls.vcf'), { column }));

describe("Ion Torrent's counts", () => {
  it.each([
    ['T TA . . . GT:DP:FDP:RO:FRO:AO:FAO 0/1:90:80:88:50:0:30', [[30, 80, 0.375]]],
    [
      'T A,C . . . GT:DP:FRO:AO:FAO 1/2:5000:0:2400,2500:800,1200',
      [
        [800, 2000, 0.4],
        [1200, 2000, 0.6],
      ],
    ],
    ['T TA . . FAO=30;FDP=60 GT:DP:AO 0/1:90:0', [[30, 60, 0.5]]],
    ['T A . . . GT:DP:FDP:RO:AO:FAO 0/1:90:.:45:45:.', [[45, 90, 0.5]]],
    // Strelka2's FDP counts the reads that it left out.
    ['T A . . . DP:FDP:AU:CU:GU:TU 50:2:10,10:0,0:0,0:40,40', [[10, 50, 0.2]]],
  ])('%s', async (record, expected) => {
    const calls = await callsOf(`1 5 . ${record}`);
    expect(calls.map((call) => [call.allele_depth, call.read_depth, call.ab])).toEqual(expected);
  });
});

describe('a large event', () => {
  it.each([
    ['1', '<CNV>', 'GT:CN ./.:1', '<DEL> het'],
    ['1', '<CNV>', 'GT:CN .:0', '<DEL> hom'],
    ['1', '<CNV>', 'CN 5', '<DUP>'],
    ['1', '<CNV>', 'GT:CN ./.:2', ''],
    ['1', '<CNV>', 'GT:CN ./.:2.1', ''],
    ['1', '<CNV>', 'GT:CN 0/1:3', '<DUP> het'],
    ['1', '<CNV>', 'GT:CN 0/1:2', '<CNV> het'],
    ['1', '<DUP>', 'GT:CN ./.:3', '<DUP> het'],
    ['1', '<DUP>', 'GT:CN ./.:2.3', '<DUP>'],
    ['1', '<DEL>', 'GT:CN 0/0:1', ''],
    ['1', '<DEL>,<DUP>', 'GT:CN .:1', '<DEL> het'],
    ['1', '<DEL>,<DUP>', 'CN 2', ''],
    ['1', '<CN0>,<CN3>,<CN4>', 'GT:CN ./.:4', '<CN4>'],
    ['X', '<CNV>', 'GT:CN ./.:0', '<DEL>'],
    ['X', '<CNV>', 'GT:CN ./.:1', '<CNV> normal_in_one_sex'],
    ['X', '<DUP>', 'GT:CN .:2', '<DUP> normal_in_one_sex'],
    ['Y', '<CNV>', 'GT:CN ./.:1', ''],
    ['Y', '<CNV>', 'GT:CN ./.:2', '<DUP>'],
    ['1', '<INV>', 'GT ./.', '<INV> no_genotype'],
    ['1', 'N[2:9[', 'GT ./.', 'N[2:9[ no_genotype'],
    ['1', '<NON_REF>', 'GT ./.', ''],
  ])('on %s, %s with %s is "%s"', async (chrom, alt, sample, expected) => {
    const calls = await callsOf(`${chrom} 5 . N ${alt} . PASS END=900 ${sample}`);
    expect(calls.map((call) => [call.alt, call.hz, call.flags].filter(Boolean).join(' ')).join()).toBe(
      expected,
    );
  });

  it.each([
    ['GT:CN ./.:1 ./.:2 ./.:3', [1, 0, 0]],
    ['GT:CN ./.:1 ./.:. ./.:2', [1, 0, 0]],
    ['GT 0/1 ./. 0/0', [1, 0, 0]],
  ])('in a family with %s is only its carrier’s', async (cells, expected) => {
    const read = (column) => callsOf(`1 5 . N <DEL> . . END=900 ${cells}`, { samples: 'A B C', column });
    expect((await Promise.all(['A', 'B', 'C'].map(read))).map(({ length }) => length)).toEqual(expected);
  });
});

describe("a tumour's call", () => {
  const flagOf = async (info, normal, options = {}) => {
    const record = `1 5 . A T . PASS ${info} GT:AD ${normal} 0/1:50,50`;
    return (await callsOf(record, { samples: 'NORMAL TUMOR', ...options }))[0].flags;
  };

  it.each([
    ['.', '0/1:20,20', 'in_normal'],
    ['.', '0/0:20,15', 'in_normal'],
    ['.', '1/1:.', 'in_normal'],
    ['SS=3', '0/0:40,0', 'in_normal'],
    ['STATUS=Germline', '0/0:40,0', 'in_normal'],
    ['SS=2', '0/0:40,0', null],
    ['.', '0/1:97,3', null],
    ['.', '0/0:3,0', 'normal_not_read'],
    ['.', './.:.', 'normal_not_read'],
  ])('with INFO %s and a normal of %s is flagged %s', async (info, normal, flag) => {
    expect(await flagOf(info, normal)).toBe(flag);
  });

  it.each([
    ['A B', ['##tumor_sample=B'], 'B', 'in_normal'],
    ['A B', ['##PEDIGREE=<Derived=B,Original=A>'], 'B', 'in_normal'],
    ['P1-N P1-T', [], 'P1-T', 'in_normal'],
    ['p1_blood p1_tumour', [], 'p1_tumour', 'in_normal'],
    ['p1_blood p1_tumour', [], undefined, 'in_normal'],
    ['VA-N VA-T', [], undefined, 'in_normal'],
    ['NORMAL TUMOR', [], 'NORMAL', null],
    ['mother son', [], 'son', null],
    ['A B', ['##tumor_sample=A', '##tumor_sample=B'], 'B', null],
  ])('among %s, under %j, as %s is flagged %s', async (samples, header, column, flag) => {
    expect(await flagOf('.', '0/1:20,20', { samples, header, column })).toBe(flag);
  });

  it.each([
    [1, 'in_normal'],
    [2, null],
  ])('of a loss, where the normal has %i copies, is flagged %s', async (copies, flags) => {
    const record = `1 5 . N <CNV> . . END=900 GT:CN ./.:${copies} ./.:0`;
    expect(await callsOf(record, { samples: 'NORMAL TUMOR' })).toMatchObject([{ alt: '<DEL>', flags }]);
  });

  it("keeps the caller's verdict when the normal's column is gone", async () => {
    const header = ['##INFO=<ID=SS,Number=1,Type=String,Description="Somatic status">'];
    expect(await callsOf('1 5 . A T . . SS=1 GT 0/1', { header })).toMatchObject([{ flags: 'in_normal' }]);
    expect(await callsOf('1 5 . A T . . SS=1 GT 0/1')).toMatchObject([{ flags: null }]);
  });
});

describe('VCF 4.5', () => {
  it.each([
    ['GT:PS |0|1:7', 'het', '1:7:2'],
    ['GT:PS /0|1:7', 'het', '1:7:2'],
    ['GT:PS |1/0:7', 'het', '1:7:1'],
    ['GT:PS |0/1:7', 'het', null],
    ['GT:PS /1|0:7', 'het', null],
    ['GT /0/1', 'het', null],
    ['GT |1|1', 'hom', null],
    ['GT |1', 'hemi', null],
    ['GT:PSL 0|1:.,1*5*2', 'het', '1:1*5*2:1'],
    ['GT:PSL |1/0:1*5*2,.', 'het', '1:1*5*2:1'],
    ['GT:PSL 1|0:.,1*5*2', 'het', null],
  ])('%s is %s, with the phase %s', async (sample, hz, phase) => {
    expect(await callsOf(`1 5 . A T . . . ${sample}`)).toMatchObject([{ hz, phase }]);
  });

  it('takes no depth from local alleles that cannot be, and refuses a genotype in them', async () => {
    expect(await callsOf('1 5 . A T,G . . . GT:LAA:LAD 0/2:7:5,6')).toMatchObject([{ allele_depth: null }]);
    await expect(callsOf('1 5 . A T,G . . . LGT:LAA 0/2:1')).rejects.toThrow('not a valid GT');
  });

  it('gives the same calls from local alleles as from the values spelt out', async () => {
    const samples = fc.record({
      local: fc.shuffledSubarray([1, 2, 3, 4]),
      depths: fc.array(fc.integer({ min: 1, max: 99 }), { minLength: 5, maxLength: 5 }),
      picks: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
      mark: fc.constantFrom('/', '|'),
    });
    const read = (cells) => callsOf(`1 5 . A C,G,T,AT . . . ${cells}`);
    await fc.assert(
      fc.asyncProperty(samples, async ({ local, depths, picks, mark }) => {
        const alleles = [0, ...local];
        const localGenotype = picks.map((pick) => pick % alleles.length);
        const genotype = localGenotype.map((at) => alleles[at]).join(mark);
        const localDepths = alleles.map((allele) => depths[allele]).join();
        const allDepths = depths.map((depth, allele) => (alleles.includes(allele) ? depth : 0)).join();
        const expected = await read(`GT:AD ${genotype}:${allDepths}`);
        expect(await read(`GT:LAA:LAD ${genotype}:${local.join()}:${localDepths}`)).toEqual(expected);
        expect(await read(`LGT:LA:LAD ${localGenotype.join(mark)}:${alleles.join()}:${localDepths}`)).toEqual(
          expected,
        );
        if (picks.length > 1) expect(await read(`GT:AD ${mark}${genotype}:${allDepths}`)).toEqual(expected);
      }),
    );
  });
});
