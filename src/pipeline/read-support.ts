import type { Allele } from '../core/variants/variant.js';
import type { Genome } from '../genomics/genome.js';
import { SupportCounter, type Support } from '../genomics/inheritance/genotype.js';
import { scanPackedBam, type Alignments } from './reads/alignments.js';

/** What an analysis's reads say of each of these alleles. Only the reads at their places are fetched. */
export async function countSupport(
  alignments: Alignments,
  alleles: readonly Allele[],
  genome: Genome,
  signal: AbortSignal,
): Promise<Support[]> {
  const counter = new SupportCounter(alleles, genome);
  const { windows } = counter;
  if (windows.length > 0)
    await scanPackedBam(alignments(windows, { signal }), (read, chrom) => counter.add(read, chrom));
  return counter.supports;
}
