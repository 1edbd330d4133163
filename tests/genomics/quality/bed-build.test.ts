import { describe, expect, it } from 'vitest';
import { formatBed, readBed } from '../../../src/genomics/formats/bed.js';
import { GeneModel, loadGenes } from '../../../src/genomics/genes/gene-model.js';
import { refuseOtherBuild } from '../../../src/genomics/quality/bed-build.js';
import { formatGff3, plantGene } from '../../../src/genomics/synthetic/genes.js';
import { Random } from '../../../src/genomics/synthetic/random.js';
import { hasSharedData, sharedData } from '../../support/files.js';
import { source } from '../../support/text-files.js';

const modelOf = (path) => loadGenes({ sources: [{ kind: 'genes', path }] });
const signOf = (bed, genes) => {
  try {
    refuseOtherBuild(bed, 'GRCh38', genes);
    return null;
  } catch (error) {
    expect(error.message).toContain('appears to be for GRCh37, but the reference is GRCh38');
    return error.params.sign.key.replace('bed:sign.', '');
  }
};

describe('refuseOtherBuild', async () => {
  const random = new Random(1);
  const gene = plantGene({ chr17: random.bases(30_000) }, random, {
    symbol: 'SYNTH1',
    chrom: 'chr17',
    start: 9000,
    strand: '+',
    exonCount: 9,
  });
  const genes = await modelOf(source(formatGff3([gene])).path);
  const manyGenes = new GeneModel([
    ...genes.genes,
    ...Array(15_000).fill({ ...genes.genes[0], chrom: '2', symbol: 'OTHER' }),
  ]);
  const exons = (shift, name) =>
    formatBed(
      gene.cds.map(({ chrom, start, end }) => ({
        chrom,
        start: start + shift - 20,
        end: end + shift + 20,
        name,
      })),
    );
  const snps = formatBed(
    Array.from({ length: 30 }, (_, index) => ({
      chrom: 'chr17',
      start: 50_000 + 977 * index,
      end: 50_120 + 977 * index,
    })),
  );

  it.each([
    ['exons in place', exons(0, 'SYNTH1'), genes, null],
    ['a header that says hg19', `track db=hg19\n${exons(0)}`, genes, 'header'],
    ['a region past the end of chromosome 1', 'chr1\t249000000\t249000100\n', genes, 'pastEnd'],
    ['regions beside the gene that they name', exons(1_850_000, 'SYNTH1_ex'), genes, 'names'],
    ['unnamed exons that are all moved', exons(1_850_000), genes, 'shifted'],
    ['moved exons under a header that says GRCh38', `#GRCh38\n${exons(1_850_000)}`, genes, 'shifted'],
    ['regions on no gene of a partial model', snps, genes, null],
    ['regions on no gene of a whole model', snps, manyGenes, 'offExons'],
    ['the same, declared as GRCh38', `#genome_build=GRCh38\n${snps}`, manyGenes, null],
  ])('judges %s', async (_, text, model, sign) =>
    expect(signOf(await readBed(source(text)), model)).toBe(sign),
  );

  it('heeds the name of a file only if its regions miss the exons', async () => {
    expect(signOf(await readBed(source(snps, 'panel.hg19.bed')), genes)).toBe('fileName');
    expect(signOf(await readBed(source(exons(0), 'lifted-from-hg19.bed')), genes)).toBeNull();
  });

  it.runIf(hasSharedData)('tells real panels apart by their coordinates alone', async () => {
    const real = await modelOf(sharedData('annotation/genes.mane.gff3'));
    const anonymous = async (name) => {
      const { regions } = await readBed({ path: sharedData('bed', name), name });
      return {
        file: 'panel.bed',
        build: null,
        regions: regions
          .filter(({ chrom }) => /1[367]$/.test(chrom))
          .map((region) => ({ ...region, name: null })),
      };
    };
    expect(signOf(await anonymous('pancancer-exons.GRCh38.bed'), real)).toBeNull();
    expect(signOf(await anonymous('eight-columns.hg19.bed'), real)).toBe('shifted');
  });
});
