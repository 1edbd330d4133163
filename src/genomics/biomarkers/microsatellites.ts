// The panel's own runs of one base, and the length that each molecule has of them.
import { canonicalContig } from '../../core/variants/variant.js';
import { thinned } from '../copy-number/cohort.js';
import type { BamRead } from '../formats/bam.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';

/** Shorter runs seldom lose two bases even without repair. In longer ones, slippage in the library drowns the loss. */
const SHORTEST_RUN = 12;
const LONGEST_RUN = 30;
const RUNS = new RegExp(['A', 'C', 'G', 'T'].map((base) => `${base}{${SHORTEST_RUN},}`).join('|'), 'g');
/** A read counts if it has this many of the reference's bases on each side. */
const FLANK_BASES = 5;
const MOST_SITES = 2000;

export interface RepeatLengths {
  /** `contig:start`, canonical and 0-based. */
  site: string;
  /** In the reference. */
  length: number;
  /** By length: the molecules that have it. */
  molecules: number[];
}

interface Site extends Interval {
  flanks: [string, string];
  molecules: number[];
  /** The fragments whose first read has been counted. */
  waiting: Set<number>;
}

function findSites(regions: readonly Interval[], genome: Genome): Site[] {
  const runs = mergeIntervals(regions).flatMap((region) => {
    const { chrom } = region;
    // A run that a region's edge cuts is seen whole, and belongs to the region in which it starts.
    const from = Math.max(0, region.start - 1);
    return [...genome.bases(chrom, from, region.end + LONGEST_RUN + 1).matchAll(RUNS)]
      .map(({ 0: run, index }) => ({ chrom, start: from + index, end: from + index + run.length }))
      .filter(({ start, end }) => start >= region.start && start < region.end && end - start <= LONGEST_RUN);
  });
  return thinned([...runs.keys()], MOST_SITES).map((at) => {
    const { chrom, start, end } = runs[at]!;
    return {
      chrom,
      start,
      end,
      flanks: [genome.bases(chrom, start - FLANK_BASES, start), genome.bases(chrom, end, end + FLANK_BASES)],
      molecules: Array<number>(2 * (end - start)).fill(0),
      waiting: new Set(),
    };
  });
}

/** By the bases between the flanks, wherever the aligner has put its gap. */
function lengthIn(read: BamRead, { start, end, flanks }: Site): number | undefined {
  const first = read.offsetAt(start - FLANK_BASES);
  const last = read.offsetAt(end + FLANK_BASES - 1);
  if (first < 0 || last < 0) return undefined;
  const from = first + FLANK_BASES;
  const to = last + 1 - FLANK_BASES;
  return read.text(first, from) === flanks[0] && read.text(to, last + 1) === flanks[1]
    ? to - from
    : undefined;
}

export class RepeatCounter {
  private readonly sites: Site[];
  private readonly index: IntervalIndex<Site>;

  constructor(regions: readonly Interval[], genome: Genome) {
    this.sites = findSites(regions, genome);
    this.index = new IntervalIndex(this.sites);
  }

  add(read: BamRead, chrom: string): void {
    for (const site of this.index.overlapping(chrom, read.start, read.end)) {
      const length = lengthIn(read, site);
      if (length === undefined || site.molecules[length] === undefined) continue;
      if (site.waiting.delete(read.fragment)) continue;
      site.molecules[length]++;
      if (read.mateStart >= read.start && read.mateStart < site.start) site.waiting.add(read.fragment);
    }
  }

  finish(): RepeatLengths[] {
    return this.sites.map(({ chrom, start, end, molecules }) => ({
      site: `${canonicalContig(chrom)}:${start}`,
      length: end - start,
      molecules,
    }));
  }
}
