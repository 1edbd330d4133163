import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compareContig } from '../../../src/genomics/comparison/compare.js';
import { Score } from '../../../src/genomics/comparison/score.js';
import { genomeOf } from '../../../src/genomics/genome.js';

//                                  1        10        20        30
const genome = genomeOf({ chr1: 'GATTCAAAAAGTCACACACAGGTCTAGCATGCAT' });
const variant = (text) => {
  const [pos, ref, alt, hz = 'het', filter = 'PASS'] = text.split(' ');
  return { chrom: 'chr1', pos: Number(pos), ref, alt, hz, filter, read_depth: null, ab: null };
};
const compare = (truth, calls, byGenotype = true) =>
  compareContig(genome, 'chr1', { truth: truth.map(variant), calls: calls.map(variant) }, byGenotype);
const errors = (...args) =>
  compare(...args).flatMap(({ side, variant: { pos }, reason }) =>
    reason ? `${side} ${pos} ${reason}` : [],
  );

describe('compareContig', () => {
  it.each([
    ['an indel at either end of its repeat', ['5 CA C'], ['9 AA A']],
    ['a substitution and its SNVs', ['23 TCT GCA'], ['23 T G', '25 T A']],
    ['a delins and its parts', ['23 TCTA GA'], ['23 T G', '23 TCT T']],
    ['one insertion and two', ['12 T TCACA hom'], ['12 T TCA hom', '20 A ACA hom']],
    ['an SNV, and a deletion with an insertion', ['10 A G'], ['5 CA C', '10 A AG']],
    ['two alleles at one place', ['12 TCA T', '12 T TCA'], ['18 ACA A', '20 A ACA']],
    ['a hemizygous call and a homozygous one', ['2 A C hom'], ['2 A C hemi']],
    [
      'overlapping records that both sides have',
      ['23 TCTA T hom', '25 T G hom'],
      ['23 TCTA T hom', '25 T G hom'],
    ],
    ['a change of the last base', ['33 AT A'], ['32 CAT CA']],
  ])('matches %s', (_, truth, calls) => expect(errors(truth, calls)).toEqual([]));

  it('tells why the rest do not match', () => {
    expect(
      errors(
        ['2 A C', '5 CA C hom', '23 T G'],
        ['9 AA A', '23 T G het low_quality', '28 C T', '30 T A het low_quality'],
      ),
    ).toEqual([
      'truth 2 absent',
      'truth 5 genotype',
      'calls 5 genotype',
      'truth 23 filtered',
      'calls 28 absent',
    ]);
  });

  it('does not match a repeat of another length, or another base', () => {
    expect(errors(['12 T TCA', '2 A C'], ['12 T TCACA', '2 A G'])).toHaveLength(4);
  });

  it('leaves genotypes out of a somatic comparison', () =>
    expect(errors(['5 CA C hom'], ['9 AA A'], false)).toEqual([]));

  it('matches any haplotype with itself written as one record', () => {
    const bases = fc.string({ unit: fc.constantFrom(...'ACGT'), maxLength: 3 });
    const edits = fc.array(fc.tuple(fc.nat(3), fc.nat(2), bases), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(edits, fc.constantFrom('het', 'hom'), (steps, hz) => {
        const at = (start, end) => genome.bases('chr1', start, end);
        let [reached, spelt] = [2, ''];
        const parts = steps.flatMap(([skipped, removed, added]) => {
          const start = reached + skipped;
          const [ref, alt] = [at(start, start + 1 + removed), at(start, start + 1) + added];
          spelt += at(reached, start) + alt;
          reached = start + ref.length;
          return ref === alt ? [] : `${start + 1} ${ref} ${alt} ${hz}`;
        });
        fc.pre(spelt !== at(2, reached));
        expect(errors(parts, [`3 ${at(2, reached)} ${spelt} ${hz}`])).toEqual([]);
      }),
      { numRuns: 500 },
    );
  });
});

describe('Score', () => {
  it('counts each side in its own records, inside the regions only', () => {
    const score = new Score([{ chrom: 'chr1', start: 0, end: 29 }]);
    const outcomes = compare(
      ['2 A C', '3 T G', '12 T TCACA', '32 C G'],
      ['2 A C', '12 T TCA', '20 A ACA', '28 CAT C'],
    );
    outcomes.forEach((outcome) => score.add(outcome));
    expect(score.result()).toMatchObject({
      snv: { tp: 1, fn: 1, fp: 0, recall: 0.5, precision: 1, f_measure: 0.666667 },
      indel: { tp: 1, tp_calls: 2, fn: 0, fp: 0, f_measure: 1 },
      discordant: [{ kind: 'FN', pos: 3 }],
    });
  });
});
