import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBed } from '../../../src/genomics/formats/bed.js';
import { callsHeader, formatCall } from '../../../src/genomics/formats/vcf/write-calls.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { formatFasta } from '../../../src/genomics/synthetic/genome.js';
import { simulateReads, writeFastq } from '../../../src/genomics/synthetic/reads.js';
import { runPipe, runProgram } from '../../../src/pipeline/programs/run.js';
import { scratch } from '../../support/files.js';
import { contextIn, jobOf } from '../../support/jobs.js';

export const jobContext = () => contextIn(scratch());

/** A job for the steps that come after alignment. */
export const jobOn = (fasta, recipe) => jobOf({ fasta, reads: [], ...recipe });

/** Writes a genome and its targets to files. */
export async function genomeFiles(sequences, targets) {
  const folder = scratch();
  const [fasta, bed] = [join(folder, 'genome.fa'), join(folder, 'targets.bed')];
  writeFileSync(fasta, formatFasta(sequences));
  writeFileSync(bed, formatBed(targets));
  await runProgram(['bwa', 'index', fasta]);
  return { fasta, bed, genome: genomeOf(sequences) };
}

export const callOf = (allele, fields = {}) => ({
  end: null,
  read_depth: 40,
  allele_depth: Math.round(40 * (allele.fraction ?? 0.5)),
  ab: allele.fraction ?? 0.5,
  hz: allele.fraction === 1 ? 'hom' : 'het',
  filter: 'PASS',
  flags: null,
  qual: 100,
  callers: 'bcftools',
  phase: null,
  evidence: [],
  ...allele,
  ...fields,
});

export async function alignInto({ resultFolder }, fasta, fastqs) {
  const bam = join(resultFolder, 'reads.bam');
  await runPipe([
    ['bwa', 'mem', fasta, ...fastqs],
    ['samblaster'],
    ['samtools', 'sort', '-l', '1', '-o', bam],
  ]);
  await runProgram(['samtools', 'index', bam]);
  return bam;
}

export function writeCalls({ resultFolder }, calls) {
  const text = callsHeader({ sample: 'S', contigs: [] }) + calls.map((call) => formatCall(call)).join('');
  writeFileSync(join(resultFolder, 'calls.vcf.gz'), text);
}

/** A result folder as QC finds it: simulated reads, really aligned, and the first person's variants as the calls. */
export async function simulatedResult(fasta, simulation) {
  const context = jobContext();
  const paths = { R1: join(context.scratchFolder, 'R1.fq.gz'), R2: join(context.scratchFolder, 'R2.fq.gz') };
  writeFastq(simulateReads({ seed: 1, ...simulation }), paths);
  const bam = await alignInto(context, fasta, [paths.R1, paths.R2]);
  writeCalls(
    context,
    simulation.people[0].variants.map((variant) => callOf(variant)),
  );
  return { context, bam, facts: { fasta, inputReads: null, duplicatesMarked: true } };
}
