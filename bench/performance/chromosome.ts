// A whole chromosome with its real repeats, beside the conventional script. Varya's rules were tuned on the first half.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { launcherFolder } from '../../src/pipeline/programs/locate.js';
import { wrongIndelSequences } from '../accuracy/spellings.js';
import { readCase, score, TEST_DATA, type Counts, type Score } from '../accuracy/workspace.js';
import { VARYA } from './laboratory.js';
import { duration, usageOf, type Row } from './measure.js';
import { inFolder } from './population.js';
import { largestPrograms, usageByProgram, type UsageByProgram } from './programs.js';

const CASE = readCase('hg002_whole_chr20');
/** Where Debian's `vt-examples` puts GRCh37's chromosome 20. */
const SEQUENCE = process.env.VARYA_CHR20 ?? '/usr/share/doc/vt/examples/ref/20.fa.gz';
const LENGTH = 63_025_520;
const MIDDLE = LENGTH / 2;
const CORES = `${availableParallelism()}`;
const OUT = inFolder('chromosome-run');

export const chromosomeSequence = (): string =>
  gunzipSync(readFileSync(SEQUENCE))
    .toString('latin1')
    .replace(/^>.*|\n/gm, '');

/** The case with its reads, up to a length. */
async function simulated(name: string, length: number): Promise<string> {
  const folder = inFolder(name);
  if (existsSync(folder)) return folder;
  const [source, draft] = [`${folder}.source`, `${folder}.draft`];
  mkdirSync(source, { recursive: true });
  const sequence = chromosomeSequence().slice(0, length);
  writeFileSync(join(source, 'ref.fa'), `>chr20\n${sequence.replace(/.{1,60}/g, '$&\n')}`);
  writeFileSync(join(source, 'confident.bed'), readFileSync(join(CASE, 'confident.bed')));
  const [, start, end] = readFileSync(join(CASE, 'targets.bed'), 'utf8').split('\t');
  writeFileSync(join(source, 'targets.bed'), `chr20\t${start}\t${Math.min(Number(end), length)}\n`);
  const truth = gunzipSync(readFileSync(join(CASE, 'truth.vcf.gz')))
    .toString()
    .split(/(?<=\n)/)
    .filter((line) => line.startsWith('#') || Number(line.split('\t')[1]) < length - 1000);
  writeFileSync(join(source, 'truth.vcf.gz'), gzipSync(truth.join('')));
  await execa(join(TEST_DATA, 'tools/simulate'), [source, draft]);
  rmSync(source, { recursive: true });
  renameSync(draft, folder);
  return folder;
}

/** The scores of the whole, and of the half that nothing was tuned on. */
async function scores(vcf: string, folder: string): Promise<Record<'whole' | 'heldOut', Score>> {
  const half = join(OUT, 'half');
  for (const name of ['ref.fa', 'confident.bed', 'truth.vcf.gz'])
    cpSync(join(folder, name), join(half, name));
  writeFileSync(join(half, 'targets.bed'), `chr20\t${MIDDLE}\t${LENGTH}\n`);
  return { whole: await score(vcf, folder, '--genotype'), heldOut: await score(vcf, half, '--genotype') };
}

async function varyaRun(folder: string, name: string) {
  const [home, results] = [join(OUT, name, 'home'), join(OUT, name, 'results')];
  const usage = await usageByProgram([
    ...[...VARYA, '--home', home, 'run', folder, '--out', results, '--threads', CORES],
    ...['--bed', join(folder, 'targets.bed'), '--reference', join(folder, 'ref.fa')],
  ]);
  const { stdout: index } = await execa('find', [join(home, 'indexes'), '-name', '*.mmi']);
  const indexMegabytes = Math.round(statSync(index).size / 2 ** 20);
  return { ...usage, indexMegabytes, vcf: join(results, 'SIMULATED/variants.vcf.gz') };
}

/** The largest process, once the aligner's index is taken from the aligner. */
const apartFromIndex = ({ peaks, indexMegabytes }: UsageByProgram & { indexMegabytes: number }) =>
  Math.max(...[...peaks].map(([name, megabytes]) => megabytes - (name === 'minimap2' ? indexMegabytes : 0)));

const errors = ({ fp, fn }: Counts) => `${fp} and ${fn}`;

function accuracyRows(part: string, ours: Score, peer: Score): Row[] {
  const share = (ours.indel.fp + ours.indel.fn) / (peer.indel.fp + peer.indel.fn);
  return [
    {
      work: `${part}: false and missed SNVs, of ${ours.snv.tp + ours.snv.fn}`,
      ours: errors(ours.snv),
      peer: `The script: ${errors(peer.snv)}`,
      target: 'Fewer in both',
      holds: ours.snv.fp < peer.snv.fp && ours.snv.fn < peer.snv.fn,
    },
    {
      work: `${part}: false and missed indels, of ${ours.indel.tp + ours.indel.fn}`,
      ours: `${errors(ours.indel)}: ${share.toFixed(2)}×`,
      peer: `The script: ${errors(peer.indel)}`,
      target: 'A third of its errors',
      holds: share <= 1 / 3,
    },
  ];
}

/** The results stay in `chromosome-run`, for a look at the errors. */
export async function chromosome(): Promise<Row[]> {
  const folder = await simulated('chromosome', LENGTH);
  rmSync(OUT, { recursive: true, force: true });
  const env = { THREADS: CORES, PATH: `${process.env.PATH}:${launcherFolder()}` };
  const script = await usageOf([readCase('baseline'), folder, join(OUT, 'script'), 'bcftools'], env);
  const whole = await varyaRun(folder, 'whole');
  const tenth = await varyaRun(await simulated('chromosome-tenth', LENGTH / 10), 'tenth');
  const [ours, peer] = [
    await scores(whole.vcf, folder),
    await scores(join(OUT, 'script/calls.vcf.gz'), folder),
  ];
  const wrong = {
    ours: await wrongIndelSequences(whole.vcf, folder),
    peer: await wrongIndelSequences(join(OUT, 'script/calls.vcf.gz'), folder),
  };
  const ratio = whole.cpuMs / script.cpuMs;
  return [
    {
      work: '`varya run` on chromosome 20 at 30×: CPU time',
      ours: `${duration(whole.cpuMs)}: ${ratio.toFixed(2)}×. A tenth of it: ${duration(tenth.cpuMs)}`,
      peer: `The script: ${duration(script.cpuMs)}`,
      target: '≤ 0.30×',
      holds: ratio <= 0.3,
    },
    {
      work: 'Its largest process, the index apart',
      ours: `${apartFromIndex(whole)} MB (${largestPrograms(whole)}; index ${whole.indexMegabytes} MB)`,
      peer: `A tenth of it: ${apartFromIndex(tenth)} MB (${largestPrograms(tenth)}; index ${tenth.indexMegabytes} MB)`,
      target: 'No more than at a tenth',
      holds: apartFromIndex(whole) <= apartFromIndex(tenth),
    },
    ...accuracyRows('The whole', ours.whole, peer.whole),
    ...accuracyRows('The held-out half', ours.heldOut, peer.heldOut),
    {
      work: 'The whole: errors in indels that are no mere other spelling of the right sequence',
      ours: `${wrong.ours}`,
      peer: `The script: ${wrong.peer}`,
      target: 'A third of its errors',
      holds: wrong.ours <= wrong.peer / 3,
    },
  ];
}
