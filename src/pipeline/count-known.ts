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
import type { Alignments } from './reads/alignments.js';

/** Unmapped, secondary, failed, duplicate and supplementary records. */
const UNUSED_READS = 0xf04;

/** One allele's reads at a time, which bounds memory however deep they are. */
export async function countKnownVariants(
  { alignments, primers }: { alignments: Alignments; primers: BedRegion[] | null },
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
    const start = Math.max(0, pos - 1 - CONTEXT_BASES);
    const window = { chrom, start, end: pos + ref.length + CONTEXT_BASES };
    const stored = await buffer(alignments([window], { without: UNUSED_READS, signal }));
    const reads = decodeBam(await promisify(gunzip)(stored));
    counts.push(countKnown({ ...allele, chrom }, reads, genome, primerIndex));
  }
  return counts;
}
