import { MIN_FRACTION } from '../../genomics/calling/call-filters.js';
import { runPipe, runProgram } from '../programs/run.js';
import type { Caller } from './caller.js';

/** bcftools keeps only 250 reads at a place unless it is given a limit that is never reached. */
const NO_DEPTH_LIMIT = '10000000';
/** freebayes only counts reads, so any lower it would claim errors. Varya's own candidates go further. */
const MIN_CONSENSUS_FRACTION = 0.002;
const pooled = (minFraction: number) => [
  ...['--pooled-continuous', '--min-alternate-fraction', String(minFraction)],
  ...['--min-alternate-count', '3', '--min-alternate-qsum', '90', '--min-mapping-quality', '20'],
];

export const freebayes: Caller = {
  programs: ['freebayes'],
  types: ['germ', 'somat'],
  scope: 'sites',
  hasGenotypes: (model) => model === 'diploid',
  minQuality: 1,
  async run({ fasta, bam, bed, model, isConsensus }, options) {
    const vcf = 'freebayes.vcf';
    // Its work grows with the square of the alleles at a place, which deep reads of a repeat have dozens of.
    const args = ['--fasta-reference', fasta, '--targets', bed, '--use-best-n-alleles', '6', '--vcf', vcf];
    const mixture = model === 'mixture' ? pooled(isConsensus ? MIN_CONSENSUS_FRACTION : MIN_FRACTION) : [];
    await runProgram(['freebayes', ...args, ...mixture, bam], options);
    return vcf;
  },
};

export const bcftools: Caller = {
  programs: ['bcftools'],
  types: ['germ', 'somat'],
  scope: 'sites',
  async run({ fasta, bam, bed }, options) {
    const vcf = 'bcftools.vcf';
    const depth = ['--max-depth', NO_DEPTH_LIMIT, '--max-idepth', NO_DEPTH_LIMIT];
    const reads = ['--count-orphans', '--ignore-RG', '--annotate', 'FORMAT/AD,FORMAT/DP'];
    await runPipe(
      [
        ['bcftools', 'mpileup', '-Ou', '--fasta-ref', fasta, '--targets-file', bed, ...depth, ...reads, bam],
        ['bcftools', 'call', '--multiallelic-caller', '--variants-only', '--output', vcf],
      ],
      options,
    );
    return vcf;
  },
};
