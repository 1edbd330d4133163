import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { genomeOf } from '../../../src/genomics/genome.js';
import { normalise } from '../../../src/genomics/normalise.js';
import { placeCalls } from '../../../src/pipeline/import/place-calls.js';
import { separateSharedChanges } from '../../../src/pipeline/import/shared-changes.js';
import { CHR1, vcf } from '../../support/annotation.js';
import { collect, source } from '../../support/text-files.js';

async function imported(genome, records, header = []) {
  const warnings = [];
  const file = source(vcf(records, { samples: 'S', header }), 'calls.vcf');
  const placed = placeCalls(file, genome, { warn: ({ key }) => warnings.push(key) });
  const calls = await collect(separateSharedChanges(placed, genome));
  return { warnings, calls: calls.map((call) => normalise(call, genome)) };
}

describe('two alleles of one REF', () => {
  const genome = genomeOf({ 1: CHR1 });
  const brief = ({ pos, ref, alt, hz, allele_depth }) => `${pos} ${ref}>${alt} ${hz} ${allele_depth}`;

  it.each([
    [['19 . GCT ACC,GCC . . . GT:AD 1/2:0,9,11'], ['21 T>C hom 20', '19 G>A het 9']],
    [
      ['19 . GCT ACC . . . GT:AD 1/0:0,9', '19 . GCT GCC . . . GT:AD 0/1:0,11'],
      ['21 T>C hom 20', '19 G>A het 9'],
    ],
    [['27 . GGACTAC GGCTAT,GGACTAT . . . GT:AD 1/2:0,9,11'], ['33 C>T hom 20', '28 GA>G het 9']],
    [['19 . GCT ACC,GTT . . . GT:AD 1/2:0,9,11'], ['19 GCT>ACC het 9', '20 C>T het 11']],
    [['19 . GCT ACC,GCC . . . GT:AD 0/1:9,9,0'], ['19 GCT>ACC het 9']],
  ])('%j become %j', async (records, expected) => {
    const { calls } = await imported(
      genome,
      records.map((record) => `1 ${record}`),
    );
    expect(calls.map(brief)).toEqual(expected);
  });

  it('keep both haplotypes, and every base that they share is homozygous', async () => {
    const ref = CHR1.slice(18, 24);
    const haplotype = fc
      .tuple(...[...ref].map((base) => fc.constantFrom(base, base, ...'ACGT')))
      .map((bases) => bases.join(''))
      .filter((alt) => alt !== ref);
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(haplotype, { minLength: 2, maxLength: 2 }), async (alts) => {
        const { calls } = await imported(genome, [`1 19 . ${ref} ${alts.join()} . . . GT 1|2`]);
        const applied = (chosen) =>
          chosen.reduce(
            (text, { pos, alt }) => text.slice(0, pos - 19) + alt + text.slice(pos - 19 + alt.length),
            ref,
          );
        const onCopy = (copy) =>
          applied(calls.filter(({ hz, phase }) => hz === 'hom' || phase.endsWith(copy)));
        expect([onCopy('1'), onCopy('2')]).toEqual(alts);
        const shared = [...ref]
          .map((base, at) => (alts[0][at] === alts[1][at] ? alts[0][at] : base))
          .join('');
        expect(applied(calls.filter(({ hz }) => hz === 'hom'))).toBe(shared);
      }),
    );
  });
});

describe("a file's mitochondrion", () => {
  const genome = genomeOf({ MT: 'A'.repeat(16_569) });
  const length = (bases) => [`##contig=<ID=chrM,length=${bases}>`];
  const at = (pos) => `chrM ${pos} . A G . . . GT:AD 0/1:70,30`;

  it("is moved from hg19's numbers to the rCRS's", async () => {
    // m.1555A>G, m.3243A>G and m.8344A>G are among them.
    const { calls, warnings } = await imported(
      genome,
      [73, 1557, 3244, 8345, 16_521, 16_571].map(at),
      length(16_571),
    );
    expect(calls.map(({ pos }) => pos)).toEqual([73, 1555, 3243, 8344, 16_519, 16_569]);
    expect(new Set(calls.map(({ flags }) => flags))).toEqual(new Set(['moved_from_hg19']));
    expect(warnings).toEqual(['vcf:movedMitochondrion']);
  });

  it("is read from the other side where hg19's own base is the variant", async () => {
    const records = ['chrM 73 . G A . . . GT:AD 1/1:0,100', 'chrM 752 . G A . . . GT:AD 0/1:20,80'];
    expect((await imported(genome, records, length(16_571))).calls).toMatchObject([
      { pos: 750, ref: 'A', alt: 'G', ab: 0.2, allele_depth: 20, hz: 'heteroplasmic' },
    ]);
  });

  it.each([
    [length(16_569), null],
    [[], null],
    [['##reference=file:///ucsc.hg19.fasta'], 'unsure_mitochondrion'],
    [['##reference=file:///hg19.fasta', ...length(16_569)], null],
  ])('under %j stays in place, flagged %s', async (header, flags) => {
    expect((await imported(genome, [at(3244)], header)).calls).toMatchObject([{ pos: 3244, flags }]);
  });

  it('is refused if it is of any other length', async () => {
    await expect(imported(genome, [at(5)], length(16_299))).rejects.toThrow(/16299 bases.*16569/);
  });
});
