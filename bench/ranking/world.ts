// A genome with one tiny gene for each that HPO knows, and samples that have the same variant in every one.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SolvedCase } from './cases.js';

const CODING = 'ATGGCTAAATGGGACTACGAGCTGCCAGGACATTAA';
/** Two of them keep a variant from being upstream or downstream of the next gene. */
const FLANK = 'GCACCTTGAC'.repeat(255);
const GENE = FLANK + CODING + FLANK;

/** Two missense changes, by their place in the coding sequence. */
const CHANGES = [
  { at: 5, ref: 'C', alt: 'T' },
  { at: 20, ref: 'A', alt: 'G' },
];
export const GENOTYPES: Record<SolvedCase['zygosity'], string[]> = {
  het: ['0/1'],
  hom: ['1/1'],
  compound_het: ['0/1', '0/1'],
  hemi: ['1'],
};

type Gene = { symbol: string | null; ncbiId: string | null };

const startOf = (index: number) => index * GENE.length + FLANK.length;

export async function writeGenome(folder: string, genes: Gene[]): Promise<{ fasta: string; gff: string }> {
  const fasta = join(folder, 'genome.fa');
  const gff = join(folder, 'genes.gff3');
  await writeFile(fasta, `>chr1\n${`${GENE}\n`.repeat(genes.length)}`);
  const features = genes.flatMap(({ symbol, ncbiId }, index) => {
    const feature = (type: string, attributes: string) =>
      [
        'chr1',
        'bench',
        type,
        startOf(index) + 1,
        startOf(index) + CODING.length,
        '.',
        '+',
        type === 'CDS' ? 0 : '.',
        attributes,
      ].join('\t');
    return [
      feature('gene', `ID=g${index};Name=${symbol};Dbxref=GeneID:${ncbiId}`),
      feature('mRNA', `ID=t${index};Parent=g${index};transcript_id=NM_${index + 1}.1`),
      feature('exon', `Parent=t${index}`),
      feature('CDS', `Parent=t${index}`),
    ];
  });
  await writeFile(gff, `##gff-version 3\n${features.join('\n')}\n`);
  return { fasta, gff };
}

export async function writeSample(
  folder: string,
  genes: Gene[],
  zygosity: SolvedCase['zygosity'],
): Promise<string> {
  const records = genes.flatMap((_, index) =>
    GENOTYPES[zygosity].map((genotype, which) => {
      const { at, ref, alt } = CHANGES[which]!;
      return ['chr1', startOf(index) + at, '.', ref, alt, 99, 'PASS', '.', 'GT', genotype].join('\t');
    }),
  );
  const header = '##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS';
  const path = join(folder, `${zygosity}.vcf`);
  await writeFile(path, `${header}\n${records.join('\n')}\n`);
  return path;
}
