// One amplicon that is read far deeper than the rest of its panel.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { genomeOf } from '../../src/genomics/genome.js';
import { formatFasta } from '../../src/genomics/synthetic/genome.js';
import { insertOf, primersOf } from '../../src/genomics/synthetic/library.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads, writeFastq } from '../../src/genomics/synthetic/reads.js';
import { callsIn, passing } from '../accuracy/workspace.js';
import { VARYA } from './laboratory.js';
import { tenfoldRow, usageOf, type Row, type Usage } from './measure.js';
import { inFolder } from './population.js';

const FOLDER = inFolder('deep-target');
const chr1 = new Random(1).bases(100_000);
const amplicons = Array.from({ length: 90 }, (_, at) => ({
  chrom: 'chr1',
  start: 1000 * (at + 1),
  end: 1000 * (at + 1) + 200,
  primerLength: 20,
}));
/** One in the deep amplicon, and one in its neighbour. */
const variants = [1100, 2100].map((pos) => {
  const ref = chr1[pos - 1]!;
  return { chrom: 'chr1', pos, ref, alt: ref === 'A' ? 'C' : 'A', fraction: 0.05 };
});

async function analysedAt(depth: number): Promise<Usage> {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  function written(name: string, text: string): string {
    writeFileSync(join(FOLDER, name), text);
    return join(FOLDER, name);
  }
  const sample = { genome: genomeOf({ chr1 }), people: [{ variants }] };
  function* reads() {
    yield* simulateReads({ ...sample, seed: 1, design: { amplicons }, depth: 300 });
    yield* simulateReads({ ...sample, seed: 2, design: { amplicons: amplicons.slice(0, 1) }, depth });
  }
  writeFastq(reads(), { R1: join(FOLDER, 'S_R1.fastq.gz'), R2: join(FOLDER, 'S_R2.fastq.gz') });
  const usage = await usageOf([
    ...[
      ...VARYA,
      '--home',
      join(FOLDER, 'home'),
      'run',
      join(FOLDER, 'S_R1.fastq.gz'),
      join(FOLDER, 'S_R2.fastq.gz'),
    ],
    ...['--reference', written('ref.fa', formatFasta({ chr1 })), '--out', join(FOLDER, 'results')],
    ...['--bed', written('targets.bed', formatBed(amplicons.map(insertOf))), '--type', 'somat'],
    ...['--primers', written('primers.bed', formatBed(primersOf(amplicons))), '--method', 'ampl'],
  ]);
  const found = passing(await callsIn(join(FOLDER, 'results/S/variants.vcf.gz'))).map(({ pos }) => pos);
  if (found.join() !== variants.map(({ pos }) => pos).join()) throw new Error(`Called at ${found.join()}`);
  rmSync(FOLDER, { recursive: true });
  return usage;
}

export async function deepTarget(): Promise<Row[]> {
  return [
    tenfoldRow('One amplicon of 90 at 1,000,000×', await analysedAt(100_000), await analysedAt(1_000_000)),
  ];
}
