// `varya run` on reads with UMIs, with a consensus and without. The panel grows with the reads, and the depth stays.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Qc } from '../../src/core/analysis/qc.js';
import { scatterAlleles } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { readStructureFor, simulateUmiReads } from '../../src/genomics/synthetic/umi-reads.js';
import { CONTIG, humanSlice, SLIPPAGE, writeCase } from '../accuracy/simulated-case.js';
import { VARYA } from './laboratory.js';
import { duration, usageOf, type Row, type Usage } from './measure.js';
import { inFolder } from './population.js';

const PAIRS = 1e6 * Number(process.env.UMI_MILLIONS ?? 10);
const LIBRARY = { duplex: true, umiLength: 4, copies: 3, depth: 2000, slippage: SLIPPAGE };
/** What that library gives for each base of the targets. */
const PAIRS_PER_BASE = 34.3;
const MARGIN = 1000;

async function simulated(pairs: number): Promise<string> {
  const folder = inFolder(`umi-${pairs}`);
  if (existsSync(folder)) return folder;
  const random = new Random(1);
  const bases = Math.round(pairs / PAIRS_PER_BASE);
  const genome = await humanSlice(random, bases + 2 * MARGIN);
  const targets = [{ chrom: CONTIG, start: MARGIN, end: MARGIN + bases }];
  const variants = scatterAlleles(random, genome, targets, { spacing: 1000, indelShare: 0.2 }).map(
    (allele) => ({
      ...allele,
      fraction: 0.05,
    }),
  );
  const options = { ...LIBRARY, seed: 1, genome, people: [{ variants }], design: { targets } };
  mkdirSync(`${folder}.draft`, { recursive: true });
  writeCase(`${folder}.draft`, targets, options, simulateUmiReads(options));
  renameSync(`${folder}.draft`, folder);
  return folder;
}

async function run(folder: string, ...options: string[]): Promise<Usage & { qc: Qc }> {
  const out = inFolder('umi-run');
  rmSync(out, { recursive: true, force: true });
  const usage = await usageOf([
    ...[...VARYA, '--home', join(out, 'home'), 'run'],
    ...readdirSync(folder).flatMap((name) => (name.endsWith('.fastq.gz') ? join(folder, name) : [])),
    ...['--bed', join(folder, 'targets.bed'), '--reference', join(folder, 'ref.fa'), '--type', 'somat'],
    // The quicker aligner leaves the consensus the larger share.
    ...['--umi', readStructureFor(LIBRARY), '--out', join(out, 'results'), ...options],
  ]);
  const qc = JSON.parse(readFileSync(join(out, 'results', 'SYNTHETIC', 'qc.json'), 'utf8')) as Qc;
  rmSync(out, { recursive: true });
  console.error(
    `${qc.total_reads} reads ${options.join(' ')}: ${duration(usage.cpuMs)}, ${usage.megabytes} MB`,
  );
  return { ...usage, qc };
}

export async function umi(): Promise<Row[]> {
  const tenth = await run(await simulated(PAIRS / 10));
  const folder = await simulated(PAIRS);
  const merged = await run(folder);
  const marked = await run(folder, '--no-consensus');
  const work = `\`varya run\` on ${(merged.qc.total_reads! / 2e6).toFixed(1)} million UMI pairs`;
  const ratio = merged.cpuMs / marked.cpuMs;
  const growth = merged.megabytes / tenth.megabytes;
  return [
    {
      work: `${work}: CPU time`,
      ours: `${duration(merged.cpuMs)}: ${ratio.toFixed(2)}×; depth ${Math.round(merged.qc.mean_dp!)}`,
      peer: `\`--no-consensus\`: ${duration(marked.cpuMs)}; depth ${Math.round(marked.qc.mean_dp!)}`,
      target: '≤ 1.5×',
      holds: ratio <= 1.5,
    },
    {
      work: `${work}: memory`,
      ours: `${merged.megabytes} MB: ${growth.toFixed(2)}×`,
      peer: `A tenth of them: ${tenth.megabytes} MB; \`--no-consensus\`: ${marked.megabytes} MB`,
      target: 'As at a tenth, here ≤ 1.25×',
      holds: growth <= 1.25,
    },
  ];
}
