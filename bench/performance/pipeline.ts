// The whole of `varya run` beside a conventional script. Each run has a new home, so both index the reference.
import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { readCase, score, TEST_DATA } from '../accuracy/workspace.js';
import { VARYA } from './laboratory.js';
import { duration, inTurn, median, spread, tenfoldRow, usageOf, type Row, type Usage } from './measure.js';
import { inFolder } from './population.js';

const CORES = availableParallelism();
const OUT = inFolder('run');

async function simulatedAt(depth: number): Promise<string> {
  const folder = inFolder(`depth-${depth}`);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.draft`;
  await execa(join(TEST_DATA, 'tools/simulate'), [readCase('hg002_simulated'), draft, '--depth', `${depth}`]);
  renameSync(draft, folder);
  return folder;
}

/** With the calls' F1, so that a run which did less cannot pass for a quick one. */
type Run = Usage & { accuracy: string };

async function scored(folder: string, usage: Usage, vcf: string): Promise<Run> {
  const { snv, indel } = await score(vcf, folder, '--genotype');
  if (!snv.f1) throw new Error(`${vcf} has no true SNV`);
  rmSync(OUT, { recursive: true });
  return { ...usage, accuracy: `F1 ${snv.f1.toFixed(4)}, ${indel.f1?.toFixed(4)}` };
}

async function varyaRun(folder: string, ...options: string[]): Promise<Run> {
  rmSync(OUT, { recursive: true, force: true });
  const fastq = readdirSync(folder).filter((name) => name.endsWith('.fastq.gz'));
  const usage = await usageOf([
    ...[...VARYA, '--home', join(OUT, 'home'), 'run', ...fastq.map((name) => join(folder, name))],
    ...['--bed', join(folder, 'targets.bed'), '--reference', join(folder, 'ref.fa')],
    ...['--out', join(OUT, 'results'), '--threads', `${CORES}`, ...options],
  ]);
  return scored(
    folder,
    usage,
    join(OUT, 'results', readdirSync(join(OUT, 'results'))[0]!, 'variants.vcf.gz'),
  );
}

async function baselineRun(folder: string): Promise<Run> {
  const env = { THREADS: `${CORES}`, PATH: `${process.env.PATH}:${launcherFolder()}` };
  const usage = await usageOf([readCase('baseline'), folder, OUT, 'bcftools'], env);
  return scored(folder, usage, join(OUT, 'calls.vcf.gz'));
}

const cpuOf = (runs: Run[]) => runs.map(({ cpuMs }) => cpuMs);
const wallOf = (runs: Run[]) => runs.map(({ wallMs }) => wallMs);

export async function cpu(): Promise<Row[]> {
  const folder = await simulatedAt(30);
  const runs = await inTurn(
    {
      baseline: () => baselineRun(folder),
      standard: () => varyaRun(folder),
    },
    3,
  );
  const ratio = median(cpuOf(runs.standard)) / median(cpuOf(runs.baseline));
  return [
    {
      work: '`varya run` on 2 Mb at 30×: CPU time',
      ours: `${spread(cpuOf(runs.standard))}: ${ratio.toFixed(2)}×; ${runs.standard[0]!.accuracy}`,
      peer: `The script: ${spread(cpuOf(runs.baseline))}; ${runs.baseline[0]!.accuracy}`,
      target: '≤ 0.55×',
      holds: ratio <= 0.55,
    },
  ];
}

export async function deep(): Promise<Row[]> {
  const [shallow, whole] = [await varyaRun(await simulatedAt(15)), await varyaRun(await simulatedAt(150))];
  const { wallMs, cpuMs } = whole;
  const ratio = wallMs / (cpuMs / CORES);
  return [
    {
      work: '`varya run` at 150×: wall time',
      ours: `${duration(wallMs)}: ${ratio.toFixed(2)}×`,
      peer: `Its CPU time ÷ ${CORES} cores: ${duration(cpuMs / CORES)}`,
      target: '≤ 1.2×',
      holds: ratio <= 1.2,
    },
    tenfoldRow('`varya run` at 150×', shallow, whole),
  ];
}

export async function panel(): Promise<Row[]> {
  const folder = readCase('hg002_chr20_a');
  const runs = await inTurn({ baseline: () => baselineRun(folder), ours: () => varyaRun(folder) }, 5);
  const moreMs = median(wallOf(runs.ours)) - median(wallOf(runs.baseline));
  return [
    {
      work: '`varya run` on a 50 kb panel: wall time',
      ours: `${spread(wallOf(runs.ours))}: ${duration(moreMs)} more`,
      peer: `The script: ${spread(wallOf(runs.baseline))}`,
      target: '≤ 4 s more',
      holds: moreMs <= 4000,
    },
  ];
}
