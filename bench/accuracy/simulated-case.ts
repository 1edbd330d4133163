import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Allele } from '../../src/core/variants/variant.js';
import { formatBed } from '../../src/genomics/formats/bed.js';
import { genomeOf, openGenome, type Genome } from '../../src/genomics/genome.js';
import type { Interval } from '../../src/genomics/intervals.js';
import { formatFasta } from '../../src/genomics/synthetic/genome.js';
import type { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads, writeFastq, type SimulationOptions } from '../../src/genomics/synthetic/reads.js';
import { readCase } from './workspace.js';

export const CONTIG = 'chr20';

/** Half a percent of molecules slip in a run of six, and five percent in a run of fifteen. */
export const SLIPPAGE = 0.005;

/** A random piece of real human sequence, with its repeats, as a genome of its own. */
export async function humanSlice(random: Random, length: number): Promise<Genome> {
  const whole = await openGenome(join(readCase('hg002_simulated'), 'ref.fa'));
  const start = random.integer(0, whole.contig(CONTIG)!.length - length);
  const slice = genomeOf({ [CONTIG]: whole.bases(CONTIG, start, start + length) });
  whole.close();
  return slice;
}

export function writeTruth(folder: string, alleles: readonly Allele[]): void {
  const lines = alleles.map(
    ({ chrom, pos, ref, alt }) => `${chrom}\t${pos}\t.\t${ref}\t${alt}\t.\tPASS\t.\n`,
  );
  const header = '##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n';
  writeFileSync(join(folder, 'truth.vcf.gz'), gzipSync(header + lines.join('')));
}

export function writeCase(
  folder: string,
  targets: readonly Interval[],
  options: SimulationOptions,
  reads = simulateReads({ slippage: SLIPPAGE, ...options }),
): void {
  const { genome } = options;
  const sequences = genome.contigs.map(({ name }) => [name, genome.bases(name, 0, Infinity)] as const);
  writeFileSync(join(folder, 'ref.fa'), formatFasta(Object.fromEntries(sequences)));
  for (const name of ['targets.bed', 'confident.bed']) writeFileSync(join(folder, name), formatBed(targets));
  const paths = { R1: join(folder, 'SYNTHETIC_R1.fastq.gz'), R2: join(folder, 'SYNTHETIC_R2.fastq.gz') };
  writeFastq(reads, paths);
}
