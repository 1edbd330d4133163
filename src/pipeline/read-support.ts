import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Allele } from '../core/variants/variant.js';
import { scanBam } from '../genomics/formats/bam.js';
import type { Genome } from '../genomics/genome.js';
import { SupportCounter, type Support } from '../genomics/inheritance/genotype.js';
import { mergeIntervals } from '../genomics/intervals.js';
import { streamPipe } from './programs/run.js';

export interface IndexedBam {
  bam: string;
  index: string;
}

/** What an analysis's reads say of each of these alleles. Only the reads at their places are unpacked. */
export async function countSupport(
  { bam, index }: IndexedBam,
  alleles: readonly Allele[],
  genome: Genome,
  signal: AbortSignal,
): Promise<Support[]> {
  const counter = new SupportCounter(alleles, genome);
  const input = mergeIntervals(counter.windows)
    .map(({ chrom, start, end }) => `${chrom}\t${start}\t${end}\n`)
    .join('');
  if (input) {
    const reads = streamPipe(
      [['samtools', 'view', '-u', '--no-PG', '-M', '-L', '-', `${bam}##idx##${index}`]],
      {
        input,
        signal,
      },
    );
    await pipeline(Readable.from(reads), createGunzip({ chunkSize: 1 << 16 }), (unpacked) =>
      scanBam(unpacked, (read, chrom) => counter.add(read, chrom)),
    );
  }
  return counter.supports;
}
