import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { readCalls } from '../../src/genomics/formats/vcf/calls.js';
import { genomeOf } from '../../src/genomics/genome.js';
import { formatFasta, syntheticSequences } from '../../src/genomics/synthetic/genome.js';
import { scatterAlleles } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { importVcf } from '../../src/pipeline/import/vcf.js';
import { validateCalls } from '../../src/pipeline/validation/validate.js';
import { contextIn, inputFile, jobOf } from '../../tests/support/jobs.js';
import type { Works } from './timing.js';

const VARIANTS_PER_CONTIG = 50_000;
const SPACING = 40;

/** Work on a GATK-like VCF of about this many records, and what bcftools takes for the like. */
export async function vcfWorks(folder: string, records: number): Promise<Works> {
  const random = new Random(1);
  const names = Array.from({ length: records / VARIANTS_PER_CONTIG }, (_, index) => `chr${index + 1}`);
  const { one } = syntheticSequences(random, { one: VARIANTS_PER_CONTIG * SPACING });
  const sequences = Object.fromEntries(names.map((name) => [name, one!]));
  const [fasta, path] = [join(folder, 'genome.fa'), join(folder, 'calls.vcf.gz')];
  writeFileSync(fasta, formatFasta(sequences));
  const fields = { GT: ['1', 'String'], AD: ['R', 'Integer'], DP: ['1', 'Integer'], GQ: ['1', 'Integer'] };
  const header = [
    '##fileformat=VCFv4.2',
    '##source=HaplotypeCaller',
    ...names.map((name) => `##contig=<ID=${name},length=${one!.length}>`),
    ...Object.entries(fields).map(
      ([id, [count, type]]) => `##FORMAT=<ID=${id},Number=${count},Type=${type},Description="">`,
    ),
    '#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tS\n',
  ];
  const truth = { path: join(folder, 'truth.vcf.gz'), name: 'truth' };
  for (const each of [path, truth.path]) writeFileSync(each, gzipSync(header.join('\n')));
  for (const chrom of names) {
    const alleles = scatterAlleles(random, genomeOf(sequences), [{ chrom, start: 0, end: one!.length }], {
      spacing: SPACING,
      indelShare: 0.15,
    });
    const lines = alleles.map(({ pos, ref, alt }) => {
      const [others, reads] = [random.chance(0.6) ? random.integer(8, 25) : 0, random.integer(8, 25)];
      const sample = `${others > 0 ? 0 : 1}/1:${others},${reads}:${others + reads}:99`;
      return `${chrom}\t${pos}\t.\t${ref}\t${alt}\t${random.integer(30, 999)}\tPASS\t.\tGT:AD:DP:GQ\t${sample}\n`;
    });
    for (const each of [path, truth.path])
      appendFileSync(each, gzipSync(lines.filter(() => random.chance(0.998)).join('')));
  }

  const file = await inputFile(path);
  const job = await jobOf({ fasta, bed: path, reads: { kind: 'vcf', file, column: null } });
  const bcftools = (...options: string[]) => execa('bcftools', [...options, path], { stdout: 'ignore' });
  return {
    'Reading the calls': async () => {
      for await (const calls of readCalls(file)) void calls;
    },
    '`bcftools query`': () => bcftools('query', '-f', '%CHROM %POS %REF %ALT[ %GT %AD %DP]\n'),
    'Importing: checking, normalising, sorting and indexing': () => importVcf(job, contextIn(folder)),
    'Validating, with 0.2% of each side missing from the other': () =>
      validateCalls(
        { calls: file, truth, regions: [], fasta, type: 'germ' },
        { ...contextIn(folder), warn() {} },
      ),
  };
}
