import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Allele } from '../core/variants/variant.js';
import { CONTEXT_BASES } from '../genomics/calling/block.js';
import { countKnown, type KnownCount } from '../genomics/calling/known.js';
import { decodeBam } from '../genomics/calling/reads.js';
import type { BedRegion } from '../genomics/formats/bed.js';
import type { Genome } from '../genomics/genome.js';
import { IntervalIndex } from '../genomics/intervals.js';
import { streamPipe } from './programs/run.js';
import type { IndexedBam } from './read-support.js';

/** Unmapped, secondary, failed, duplicate and supplementary records. */
const UNUSED_READS = '0xf04';

/** One allele's reads at a time, which bounds memory however deep they are. */
export async function countKnownVariants(
  { bam, index, primers }: IndexedBam & { primers: BedRegion[] | null },
  alleles: readonly Allele[],
  genome: Genome,
  signal: AbortSignal,
): Promise<KnownCount[]> {
  const primerIndex = primers && new IntervalIndex(primers);
  const counts: KnownCount[] = [];
  for (const allele of alleles) {
    // The sample that it is known from may spell the contig otherwise.
    const chrom = genome.contig(allele.chrom)?.name;
    if (chrom === undefined) {
      counts.push({ carriers: 0, depth: 0, isDetected: false, limit: null });
      continue;
    }
    const { pos, ref } = allele;
    const input = `${chrom}\t${Math.max(0, pos - 1 - CONTEXT_BASES)}\t${pos + ref.length + CONTEXT_BASES}\n`;
    const options = ['-u', '--no-PG', '-F', UNUSED_READS, '-M', '-L', '-'];
    const stored = await buffer(
      streamPipe([['samtools', 'view', ...options, `${bam}##idx##${index}`]], { input, signal }),
    );
    const reads = decodeBam(await promisify(gunzip)(stored));
    counts.push(countKnown({ ...allele, chrom }, reads, genome, primerIndex));
  }
  return counts;
}
