import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { MutationType, Sex } from '../../core/analysis/kinds.js';
import type { Call } from '../../core/variants/variant.js';
import { formatBed } from '../../genomics/formats/bed.js';
import type { Genome } from '../../genomics/genome.js';
import {
  intersectIntervals,
  IntervalIndex,
  mergeIntervals,
  type Interval,
} from '../../genomics/intervals.js';
import { MIN_MAPPING_QUALITY } from '../../genomics/quality/depth.js';
import { rounded } from '../../genomics/quality/figures.js';
import { isAutosome } from '../../genomics/quality/fingerprint.js';
import { judgeSex, type DepthRatios, type SexEvidence } from '../../genomics/quality/sex.js';
import { sexSpecificRegions } from '../../genomics/sex-chromosomes.js';
import type { JobContext } from '../job.js';
import { runProgram } from '../programs/run.js';

export interface SexInput {
  /** Indexed. Null when there are no reads. */
  bam: string | null;
  /** Those that are not on X are ignored. */
  calls: Iterable<Call>;
  targets: readonly Interval[];
  genome: Genome;
  type: MutationType;
}

/** Depth is taken in windows of the targets, and in so many of them for X, for Y and for the autosomes. */
const WINDOW_BASES = 200;
const MAX_WINDOWS = 100;
const MIN_AUTOSOMAL_DEPTH = 5;

function sampleWindows(regions: Interval[]): Interval[] {
  const counts = regions.map(({ start, end }) => Math.ceil((end - start) / WINDOW_BASES));
  const step = Math.ceil(counts.reduce((sum, count) => sum + count, 0) / MAX_WINDOWS);
  const windows: Interval[] = [];
  let next = 0;
  regions.forEach(({ chrom, start, end }, index) => {
    for (; next < counts[index]!; next += step)
      windows.push({
        chrom,
        start: start + next * WINDOW_BASES,
        end: Math.min(end, start + (next + 1) * WINDOW_BASES),
      });
    next -= counts[index]!;
  });
  return windows;
}

/** The upper quartile suits Y, much of which has no uniquely mapped reads even in a man. */
async function typicalDepth(bam: string, regions: Interval[], quantile: number, context: JobContext) {
  if (regions.length === 0) return null;
  const bed = join(context.scratchFolder, 'sex-windows.bed');
  await writeFile(bed, formatBed(sampleWindows(regions)));
  const table = await runProgram(
    ['samtools', 'bedcov', '-Q', String(MIN_MAPPING_QUALITY), bed, bam],
    context,
  );
  const depths = table
    .trimEnd()
    .split('\n')
    .map((line) => {
      const [, start, end, sum] = line.split('\t').map(Number);
      return sum! / (end! - start!);
    });
  return depths.sort((a, b) => a - b)[Math.floor(quantile * depths.length)]!;
}

async function depthRatios({ bam, targets, genome }: SexInput, context: JobContext): Promise<DepthRatios> {
  const unknown = { x_depth_ratio: null, y_depth_ratio: null };
  const targetsOn = (chromosome: 'X' | 'Y') =>
    intersectIntervals(targets, sexSpecificRegions(genome, chromosome));
  const x = targetsOn('X');
  const y = targetsOn('Y');
  if (bam === null || x.length + y.length === 0) return unknown;
  const autosomes = mergeIntervals(targets).filter(({ chrom }) => isAutosome(chrom));
  const autosomal = await typicalDepth(bam, autosomes, 0.5, context);
  if (autosomal === null || autosomal < MIN_AUTOSOMAL_DEPTH) return unknown;
  const ratio = (depth: number | null) => (depth === null ? null : rounded(depth / autosomal));
  return {
    x_depth_ratio: ratio(await typicalDepth(bam, x, 0.5, context)),
    y_depth_ratio: ratio(await typicalDepth(bam, y, 0.75, context)),
  };
}

/** The sex that the reads show, from the heterozygosity of X and the depth of X and Y. */
export async function inferSex(input: SexInput, context: JobContext): Promise<SexEvidence & { sex: Sex }> {
  const x = new IntervalIndex(sexSpecificRegions(input.genome, 'X'));
  const xCalls = [...input.calls].filter(({ chrom, pos }) => x.overlaps(chrom, pos - 1, pos));
  return judgeSex(xCalls, await depthRatios(input, context), input.type);
}
