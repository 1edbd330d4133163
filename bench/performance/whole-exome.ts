// A whole exome on a reference of human size, from FASTQ through copy number to the report.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Qc } from '../../src/core/analysis/qc.js';
import { openGenome } from '../../src/genomics/genome.js';
import { writeFastq } from '../../src/genomics/synthetic/reads.js';
import { writeGenome } from './exome-genome.js';
import { exomeReads, womanOf } from './exome-reads.js';
import { VARYA } from './laboratory.js';
import { duration, type Row } from './measure.js';
import { inFolder } from './population.js';
import { largestPrograms, usageByProgram } from './programs.js';

const FOLDER = inFolder('whole-exome');
const inExome = (...names: string[]) => join(FOLDER, ...names);
const [HOME, OUT] = [inExome('home'), inExome('results')];
const PATIENT = { pairs: 20_000_000, readLength: 150 };
/** Copy number needs only their counts, so they are read thinly. */
const REFERENCE = { pairs: 3_000_000, readLength: 50 };
const REFERENCES = ['REF1', 'REF2', 'REF3'];
const LOST_GENES = ['SYN500', 'SYN7000', 'SYN15000'];

const fastqOf = (name: string) => ({
  R1: inExome(`${name}_R1.fastq.gz`),
  R2: inExome(`${name}_R2.fastq.gz`),
});

/** The planted coding SNVs. */
async function generated(): Promise<Set<string>> {
  const truth = inExome('snvs.txt');
  if (!existsSync(truth)) {
    mkdirSync(FOLDER, { recursive: true });
    const genes = writeGenome(FOLDER);
    const genome = await openGenome(inExome('ref.fa'));
    for (const [at, name] of REFERENCES.entries())
      writeFastq(
        exomeReads(womanOf(at + 2, genes, genome, new Set()), { genes, genome }, REFERENCE),
        fastqOf(name),
      );
    const patient = womanOf(1, genes, genome, new Set(LOST_GENES));
    writeFastq(exomeReads(patient, { genes, genome }, PATIENT), fastqOf('PATIENT'));
    genome.close();
    writeFileSync(truth, [...patient.codingSnvs].join('\n'));
  }
  return new Set(readFileSync(truth, 'utf8').split('\n'));
}

const analyse = (names: string[], ...options: string[]) =>
  usageByProgram([
    ...[...VARYA, '--home', HOME, 'run', ...names.flatMap((name) => Object.values(fastqOf(name)))],
    ...['--reference', inExome('ref.fa'), '--genes', inExome('genes.gff3'), '--bed', inExome('targets.bed')],
    ...['--out', OUT, '--sex', 'female', '--threads', `${availableParallelism()}`, ...options],
  ]);

const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;
const bytesIn = async (folder: string) =>
  parseInt((await execa('du', ['-sb', folder], { reject: false })).stdout);

/** The most that the home grew by while the work ran, and what it kept. */
async function withDisk<Result>(work: () => Promise<Result>) {
  const before = await bytesIn(HOME);
  let peak = 0;
  const look = async () => (peak = Math.max(peak, (await bytesIn(HOME)) - before));
  const timer = setInterval(() => void look(), 3000);
  const result = await work().finally(() => clearInterval(timer));
  return { result, peak, kept: (await bytesIn(HOME)) - before };
}

function findings(): Record<string, string>[] {
  const [header = [], ...rows] = readFileSync(join(OUT, 'PATIENT/variants.tsv'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at] ?? ''])));
}

/** The home and the results stay in `whole-exome`, for a look at the report. */
export async function wholeExome(): Promise<Row[]> {
  const planted = await generated();
  for (const folder of [HOME, OUT]) rmSync(folder, { recursive: true, force: true });
  const first = await analyse(REFERENCES, '--min-depth', '1', '--project', 'references');
  const { result: usage, peak, kept } = await withDisk(() => analyse(['PATIENT'], '--project', 'patient'));

  const qc = JSON.parse(readFileSync(join(OUT, 'PATIENT/qc.json'), 'utf8')) as Qc;
  const passing = findings().filter(({ filter }) => filter === 'PASS');
  const found = passing.filter(({ chrom, pos, alt }) => planted.has(`${chrom}:${pos}:${alt}`)).length;
  const large = passing.filter(({ end }) => end);
  const losses = large.filter(({ gene = '' }) => LOST_GENES.includes(gene)).length;
  const fastqBytes = Object.values(fastqOf('PATIENT')).reduce((sum, path) => sum + statSync(path).size, 0);
  return [
    {
      work: `An exome of ${gigabytes(fastqBytes)} at ${qc.mean_dp}×, with ${qc.percent_duplication}% duplicates`,
      ours:
        `${duration(usage.wallMs)}, ${duration(usage.cpuMs)} of CPU. At most ${usage.totalMegabytes} MB in all: ` +
        `${largestPrograms(usage)}. Disk: at most ${gigabytes(peak)}, and ${gigabytes(kept)} kept`,
      peer: `The three references, with the index: ${duration(first.cpuMs)} of CPU; ${largestPrograms(first)}`,
      target: 'A report',
      holds: existsSync(join(OUT, 'PATIENT/report.pdf')),
    },
    {
      work: 'Its planted changes',
      ours:
        `${found} of ${planted.size} coding SNVs; ${losses} of ${LOST_GENES.length} lost genes, ` +
        `and ${large.length - losses} other large calls`,
      peer: '',
      target: '99% of the SNVs, and every lost gene',
      holds: found >= 0.99 * planted.size && losses === LOST_GENES.length,
    },
  ];
}
