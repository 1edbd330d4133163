import { join } from 'node:path';
import { runProgram, type Command } from '../programs/run.js';
import type { Caller, CallerTask } from './caller.js';

// Callers that a site installs for itself. Their command lines follow their manuals.

const gatk = (tool: string, ...args: string[]): Command => [
  'gatk',
  '--java-options',
  '-Xmx4g',
  tool,
  ...args,
];

function gatkInputs({ fasta, bam, bed, isAmplicon }: CallerTask): string[] {
  return [
    ...['-R', fasta, '-I', bam, '-L', bed, '--native-pair-hmm-threads', '1'],
    // It would keep only 50 of the reads that start at one base, and all of an amplicon's do.
    ...['--max-reads-per-alignment-start', '0'],
    // It would take the clipped primers back into its assembly.
    ...(isAmplicon ? ['--dont-use-soft-clipped-bases', 'true'] : []),
  ];
}

export const haplotypeCaller: Caller = {
  programs: ['gatk'],
  types: ['germ'],
  scope: 'regions',
  async run(task, options) {
    const vcf = 'haplotype-caller.vcf.gz';
    await runProgram(gatk('HaplotypeCaller', ...gatkInputs(task), '-O', vcf), options);
    return vcf;
  },
};

export const mutect2: Caller = {
  programs: ['gatk'],
  types: ['somat'],
  scope: 'regions',
  async run(task, options) {
    const [raw, filtered] = ['mutect2.vcf.gz', 'mutect2.filtered.vcf.gz'];
    await runProgram(gatk('Mutect2', ...gatkInputs(task), '-O', raw), options);
    await runProgram(gatk('FilterMutectCalls', '-R', task.fasta, '-V', raw, '-O', filtered), options);
    return filtered;
  },
};

const STRELKA_CONFIGURE = 'configureStrelkaGermlineWorkflow.py';

/** Its somatic mode needs a matched normal sample, which a tumour-only analysis lacks. */
export const strelka: Caller = {
  programs: [STRELKA_CONFIGURE, 'bgzip', 'tabix'],
  types: ['germ'],
  scope: 'regions',
  async run({ fasta, bam, bed, folder }, options) {
    const regions = `${bed}.gz`;
    await runProgram(['bgzip', '--stdout', bed], { ...options, outputFile: join(folder, regions) });
    await runProgram(['tabix', '--preset', 'bed', regions], options);
    const inputs = ['--bam', bam, '--referenceFasta', fasta, '--callRegions', regions];
    await runProgram([STRELKA_CONFIGURE, ...inputs, '--exome', '--runDir', 'strelka'], options);
    await runProgram([join(folder, 'strelka/runWorkflow.py'), '-m', 'local', '-j', '1'], options);
    return 'strelka/results/variants/variants.vcf.gz';
  },
};
