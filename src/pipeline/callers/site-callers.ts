import { join } from 'node:path';
import { runPipe, runProgram, type Command, type RunOptions } from '../programs/run.js';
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
    const vcf = 'mutect2.vcf.gz';
    const normal = task.normal ? ['-I', task.normal.bam, '-normal', task.normal.sampleName] : [];
    await runProgram(gatk('Mutect2', ...gatkInputs(task), ...normal, '-O', vcf), options);
    return vcf;
  },
  // As GATK's own workflow does: the filter fits its threshold and the tumour's clones to all the calls.
  async filterTogether(vcfs, fasta, options) {
    const merged = 'mutect2.vcf.gz';
    const filtered = 'mutect2.filtered.vcf.gz';
    const stats = vcfs.flatMap((vcf) => ['-stats', `${vcf}.stats`]);
    await runProgram(gatk('MergeVcfs', ...vcfs.flatMap((vcf) => ['-I', vcf]), '-O', merged), options);
    await runProgram(gatk('MergeMutectStats', ...stats, '-O', `${merged}.stats`), options);
    await runProgram(gatk('FilterMutectCalls', '-R', fasta, '-V', merged, '-O', filtered), options);
    return filtered;
  },
};

const STRELKA = {
  germline: 'configureStrelkaGermlineWorkflow.py',
  somatic: 'configureStrelkaSomaticWorkflow.py',
  results: 'strelka/results/variants',
};

/** Strelka2 refuses a BAM with more or fewer contigs than the FASTA, as an imported one with decoys has. */
async function underFastaContigs(bam: string, copy: string, task: CallerTask, options: RunOptions) {
  const output = ['--write-index', '-o', `${copy}##idx##${copy}.bai`];
  await runPipe(
    [
      ['samtools', 'view', '-M', '-L', task.context, bam],
      ['samtools', 'view', '-1', '--no-PG', '-t', `${task.fasta}.fai`, ...output, '-'],
    ],
    options,
  );
  return copy;
}

/** Its somatic mode needs a matched normal, so a tumour alone goes without it. */
export const strelka: Caller = {
  programs: [STRELKA.germline, 'bgzip', 'tabix'],
  programsForPair: [STRELKA.somatic, 'bgzip', 'tabix'],
  types: ['germ'],
  scope: 'regions',
  async run(task, options) {
    const { fasta, bam, bed, folder } = task;
    const reads = await underFastaContigs(bam, 'strelka.bam', task, options);
    const normal = task.normal && (await underFastaContigs(task.normal.bam, 'normal.bam', task, options));
    const regions = `${bed}.gz`;
    await runProgram(['bgzip', '--stdout', bed], { ...options, outputFile: join(folder, regions) });
    await runProgram(['tabix', '--preset', 'bed', regions], options);
    const configure: Command = normal
      ? [STRELKA.somatic, '--tumorBam', reads, '--normalBam', normal]
      : [STRELKA.germline, '--bam', reads];
    const settings = ['--referenceFasta', fasta, '--callRegions', regions, '--exome', '--runDir', 'strelka'];
    await runProgram([...configure, ...settings], options);
    await runProgram([join(folder, 'strelka/runWorkflow.py'), '-m', 'local', '-j', '1'], options);
    if (!normal) return `${STRELKA.results}/variants.vcf.gz`;
    const vcf = 'strelka.vcf';
    const parts = ['snvs', 'indels'].map((kind) => `${STRELKA.results}/somatic.${kind}.vcf.gz`);
    await runProgram(['bcftools', 'concat', '--allow-overlaps', '-o', vcf, ...parts], options);
    return vcf;
  },
};
