// Ten times the input, and a reference of human size.
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callsIn, readCase } from '../accuracy/workspace.js';
import { openLaboratory, VARYA } from './laboratory.js';
import { duration, tenfoldRow, usageOf, type Row } from './measure.js';
import { bcftools, inFolder } from './population.js';

/** Of the generated genome: about 100,000 variants and about a million. */
const REGIONS = ['syn1:1-24000000', 'syn1,syn2,syn3,syn4'];

export async function tenfold(): Promise<Row[]> {
  const laboratory = await openLaboratory('tenfold');
  await laboratory.close();
  const varya = (...args: string[]) =>
    usageOf([...VARYA, '--home', laboratory.home, ...args, '--reference', 'synthetic']);
  const [small, large] = REGIONS.map((regions, at) => {
    const path = join(laboratory.home, `calls-${at}.vcf.gz`);
    bcftools('view', '-r', regions, '-Oz', '-o', path, inFolder('whole.vcf.gz'));
    return path;
  }) as [string, string];
  const annotate = (vcf: string) => varya('annotate', vcf, '-o', `${vcf}.tsv`);
  const take = (vcf: string) => varya('run', vcf, '--out', `${vcf}.results`);
  try {
    // The first use of a reference builds its caches.
    await annotate(inFolder('panel.vcf'));
    return [
      tenfoldRow('`varya annotate`, a million variants', await annotate(small), await annotate(large)),
      tenfoldRow('`varya run` on a VCF of a million variants', await take(small), await take(large)),
    ];
  } finally {
    rmSync(laboratory.home, { recursive: true });
  }
}

const [CONTIGS, CONTIG_BASES, LINE_BASES] = [24, 129_000_000, 60];

/** Writes 3.1 Gb of N with the sequence at its very end, in a contig of that name. */
function writePadded(path: string, name: string, sequence: string): void {
  const gap = Buffer.alloc((CONTIG_BASES / LINE_BASES) * (LINE_BASES + 1), `${'N'.repeat(LINE_BASES)}\n`);
  writeFileSync(path, '');
  for (let number = 1; number <= CONTIGS; number++) {
    appendFileSync(path, `>${number === CONTIGS ? name : `gap${number}`}\n`);
    appendFileSync(path, gap);
  }
  appendFileSync(path, sequence.replace(new RegExp(`.{1,${LINE_BASES}}`, 'g'), '$&\n'));
}

/** A real panel on its own small reference, and on one where it lies past 2³¹ in the file and in the aligner's index. */
export async function human(): Promise<Row[]> {
  const [folder, panel] = [inFolder('human'), readCase('hg002_chr20_a')];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const [chrom = '', ...ends] = readFileSync(join(panel, 'targets.bed'), 'utf8').trim().split('\t');
  const sequence = readFileSync(join(panel, 'ref.fa'), 'utf8').replace(/^>.*|\n/gm, '');
  writePadded(join(folder, 'ref.fa'), chrom, sequence);
  writeFileSync(
    join(folder, 'targets.bed'),
    `${[chrom, ...ends.map((end) => Number(end) + CONTIG_BASES)].join('\t')}\n`,
  );

  async function analyse(name: string, from: string, shift: number) {
    const usage = await usageOf([
      ...[...VARYA, '--home', join(folder, 'home'), 'run', panel, '--out', join(folder, name)],
      ...['--bed', join(from, 'targets.bed'), '--reference', join(from, 'ref.fa')],
    ]);
    const calls = await callsIn(join(folder, name, 'HG002/variants.vcf.gz'));
    return {
      calls: calls.map(({ pos, ref, alt, hz, filter }) => [pos - shift, ref, alt, hz, filter].join()),
      cost: `${duration(usage.cpuMs)} of CPU, ${usage.megabytes} MB`,
    };
  }
  try {
    const [small, first, next] = [
      await analyse('small', panel, 0),
      await analyse('first', folder, CONTIG_BASES),
      await analyse('next', folder, CONTIG_BASES),
    ];
    const same = next.calls.filter((call) => small.calls.includes(call)).length;
    return [
      {
        work: `The panel at the end of a ${(statSync(join(folder, 'ref.fa')).size / 1e9).toFixed(1)} GB FASTA`,
        ours: `${same} of its ${next.calls.length} calls are the same. First run: ${first.cost}. Next: ${next.cost}`,
        peer: `On 54 kb: ${small.calls.length} calls, ${small.cost}`,
        target: 'The same calls',
        holds: same > 0 && same === small.calls.length && same === next.calls.length,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
