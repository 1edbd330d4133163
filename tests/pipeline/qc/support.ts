import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatBed } from '../../../src/genomics/formats/bed.js';
import { callsHeader, formatCall } from '../../../src/genomics/formats/vcf/write-calls.js';
import { genomeOf } from '../../../src/genomics/genome.js';
import { formatFasta } from '../../../src/genomics/synthetic/genome.js';
import { simulateReads, writeFastq } from '../../../src/genomics/synthetic/reads.js';
import { runPipe, runProgram } from '../../../src/pipeline/programs/run.js';
import { scratch } from '../../support/files.js';

export const inputFile = (path) => ({ path, name: basename(path), sha256: '' });

export function jobContext() {
  const home = scratch();
  const [resultFolder, scratchFolder] = [join(home, 'result'), join(home, 'scratch')];
  for (const folder of [resultFolder, scratchFolder]) mkdirSync(folder);
  const lines = [];
  const log = (line) => lines.push(line);
  return {
    home,
    resultFolder,
    scratchFolder,
    signal: new AbortController().signal,
    log,
    lines,
    onStage() {},
  };
}

export function jobOn(fasta, { bed = null, sources = [], panel = {}, sample = {}, ...rest } = {}) {
  return {
    sample: { name: 'S', sex: 'unknown', isNoTemplateControl: false, ...sample },
    input: { kind: 'fastq', readSets: [] },
    type: 'germ',
    method: 'zond',
    panel: {
      targets: bed && inputFile(bed),
      genes: [],
      transcripts: [],
      minDepth: 20,
      qcThresholds: {},
      ...panel,
    },
    reference: { name: 'test', assembly: 'custom-test', fasta: { path: fasta, sha256: '' }, sources },
    ...rest,
  };
}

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
