import { FragmentCounter } from '../../genomics/copy-number/counter.js';
import { readBytes } from '../../genomics/decoding/bytes.js';
import { scanBam, type BamRead } from '../../genomics/formats/bam.js';
import { IntervalIndex } from '../../genomics/intervals.js';
import type { AlleleCounter } from '../../genomics/quality/allele-counts.js';
import type { Tally } from '../../genomics/quality/depth-tallies.js';
import { DepthCounter } from '../../genomics/quality/depth.js';
import type { ReadStats } from '../../genomics/quality/read-stats.js';
import { familySizeOf, type FamilyStats } from '../../genomics/umi/family-stats.js';

export interface ReadObservers {
  stats?: ReadStats;
  alleles?: AlleleCounter;
  profiler?: { tallies: Tally[]; add(read: BamRead, chrom: string, from: number): void };
  tallies: Tally[];
  fragments?: FragmentCounter;
  /** Only for consensus reads. */
  families?: FamilyStats;
}

/** The one pass over a sorted BAM that every measurement of the reads shares. */
export async function scanReads(
  bam: string,
  { stats, alleles, fragments, families, profiler, tallies }: ReadObservers,
  signal: AbortSignal,
): Promise<void> {
  const index = new IntervalIndex([...tallies, ...(profiler?.tallies ?? [])]);
  const depth = new DepthCounter(
    (block) => index.overlapping(block.chrom, block.start, block.end).forEach((tally) => tally.add(block)),
    (read, chrom, from) => {
      alleles?.add(read, chrom, from);
      profiler?.add(read, chrom, from);
    },
  );
  async function* untilAborted() {
    for await (const chunk of readBytes({ path: bam, name: bam })) {
      signal.throwIfAborted();
      yield chunk;
    }
  }
  await scanBam(untilAborted(), (read, chrom) => {
    stats?.add(read, chrom, families && familySizeOf(read));
    families?.add(read, chrom);
    depth.add(read, chrom);
    if (chrom) fragments?.add(read, chrom);
  });
  depth.finish();
}
