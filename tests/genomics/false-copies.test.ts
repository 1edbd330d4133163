import { describe, expect, it } from 'vitest';
import { falseCopies, repeatedChromosome } from '../../src/genomics/false-copies.js';

/** Contigs of any length, all A except for the names in `blank`. */
function genomeWith(lengths: Record<string, number>, blank: string[] = []) {
  const contigs = Object.entries(lengths).map(([name, length]) => ({ name, length }));
  return {
    contigs,
    contig: (wanted: string) => contigs.find(({ name }) => name.replace('chr', '') === wanted),
    bases: (name: string, start: number, end: number) =>
      (blank.includes(name) ? 'N' : 'A').repeat(end - start),
  };
}
const maskOf = (genome, targets = []) =>
  falseCopies(genome, ({ name }) => name, targets).map(({ chrom, start, end }) => `${chrom}:${start}-${end}`);

describe('false copies', () => {
  it.each([
    ['chr17_KI270908v1_alt', '17'],
    ['chr22_KQ759762v2_fix', '22'],
    ['chr6_apd_hap1', '6'],
    ['HLA-DRB1*15:01:01:01', '6'],
    ['CHR_HSCHR17_1_CTG5 dna:chromosome', '17'],
    ['KI270908.1 HSCHR17_2_CTG5', '17'],
    ['CHR_HG1311_PATCH', null],
    [
      'NT_187663.1 Homo sapiens chromosome 17 genomic scaffold, GRCh38.p14 alternate locus group ALT_REF_LOCI_2',
      '17',
    ],
    ['KI270706.1 HSCHR1_CTG1_UNLOCALIZED', undefined],
    ['chr1_KI270706v1_random', undefined],
    ['chrUn_JTFH01000001v1_decoy', undefined],
    ['NC_000017.11 Homo sapiens chromosome 17, GRCh38.p14 Primary Assembly', undefined],
  ])('%s repeats %s', (header, chromosome) => expect(repeatedChromosome(header)).toBe(chromosome));

  it("are the GRC's 771,127 bases of GRCh38's chr21, under any name, and none of GRCh37's", () => {
    const mask = falseCopies(genomeWith({ 21: 46_709_983 }), ({ name }) => name, []);
    expect(mask.reduce((sum, { start, end }) => sum + end - start, 0)).toBe(771_127);
    expect(mask).toContainEqual({ chrom: '21', start: 6_427_258, end: 6_580_181 });
    expect(maskOf(genomeWith({ chr21: 48_129_895 }))).toEqual([]);
    expect(maskOf(genomeWith({ chr21: 46_709_983 }, ['chr21']))).toEqual([]);
  });

  it("include Y's pseudoautosomal regions where X has them too", () => {
    const lengths = { chrX: 156_040_895, chrY: 57_227_415 };
    expect(maskOf(genomeWith(lengths))).toEqual(['chrY:10000-2781479', 'chrY:56887902-57217415']);
    expect(maskOf(genomeWith({ chrY: lengths.chrY }))).toEqual([]);
  });

  it('leave an alternate locus that is all that the reference or the panel has of its chromosome', () => {
    const [chr6, alt] = ['chr6', 'chr6_GL000251v2_alt'].map((chrom) => ({ chrom, start: 0, end: 10 }));
    const genome = genomeWith({ chr6: 900, [alt.chrom]: 100, chr7_KI270803v1_alt: 100 });
    expect(maskOf(genome, [chr6, alt])).toEqual([`${alt.chrom}:0-100`]);
    expect(maskOf(genome, [alt])).toEqual([]);
  });
});
