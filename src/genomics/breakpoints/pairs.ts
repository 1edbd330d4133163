// Pairs whose mates do not lie as the library's do, and so have a junction between them.
import type { Read } from '../calling/reads.js';
import { FLAG } from '../formats/bam.js';
import type { Genome } from '../genome.js';
import { directionOf, extended, isNear, type Breakend } from './breakend.js';

/** Pairs that agree on a junction. Each end is as far as their reads go: the true one lies at or past it. */
export interface PairCluster {
  end: Breakend;
  partner: Breakend;
  reads: Read[];
}

/** How far before a junction a read may begin whose mate is past it. */
export const FRAGMENT_REACH = 600;
/** Mates that begin closer together overlap, and the aligner's doubt is about their clipped ends. */
const MIN_MATE_DISTANCE = 200;
const MIN_PAIRS = 3;
const SAMPLED_READS = 2000;
const MAX_LIBRARY_INSERT = 2000;
/** Interquartile ranges above the upper quartile. */
const OUTLIER_RANGES = 4;

/** The length of the pair's molecule if its mates face each other on one contig; otherwise null. */
function insertOf({ flags, contig, mateContig, insertSize, isReverse }: Read): number | null {
  const isMateOpposite = !(flags & FLAG.mateUnmapped) && isReverse !== ((flags & FLAG.mateReverse) !== 0);
  const length = isReverse ? -insertSize : insertSize;
  return contig === mateContig && isMateOpposite && length > 0 ? length : null;
}

/** Past this a molecule is not one of the library's. minimap2's own limit is 800 bases, whatever the library. */
function longestInsert(reads: readonly Read[]): number {
  const step = Math.ceil(reads.length / SAMPLED_READS);
  const lengths = reads
    .filter((_, at) => at % step === 0)
    .flatMap((read) => insertOf(read) ?? [])
    .filter((length) => length < MAX_LIBRARY_INSERT)
    .sort((a, b) => a - b);
  const quartile = (number: number) => lengths[Math.floor((number * lengths.length) / 4)] ?? 0;
  return quartile(3) + OUTLIER_RANGES * (quartile(3) - quartile(1));
}

/** Those that neither the aligner nor the library's own lengths take for ordinary. */
export function discordantAmong(reads: readonly Read[]): Read[] {
  const longest = longestInsert(reads);
  return reads.filter((read) => {
    const { flags, contig, mateContig, start, mateStart } = read;
    if (!(flags & FLAG.paired) || flags & (FLAG.properPair | FLAG.supplementary)) return false;
    if (flags & FLAG.mateUnmapped || contig !== mateContig) return true;
    return Math.abs(mateStart - start) >= MIN_MATE_DISTANCE && (insertOf(read) ?? Infinity) > longest;
  });
}

/** The read's inner end, which points at the junction. */
export const innerEnd = (read: Read, chrom: string): Breakend =>
  read.isReverse
    ? { chrom, position: read.start, keeps: 'right' }
    : { chrom, position: read.end, keeps: 'left' };

/** The same of its mate, taken to be as long; null if that is not aligned. */
export function mateOf(read: Read, genome: Genome): Breakend | null {
  const chrom = read.flags & FLAG.mateUnmapped ? undefined : genome.contigs[read.mateContig]?.name;
  if (chrom === undefined) return null;
  return read.flags & FLAG.mateReverse
    ? { chrom, position: read.mateStart, keeps: 'right' }
    : { chrom, position: read.mateStart + read.length, keeps: 'left' };
}

/** Whether a read with this inner end lies before the breakend, give or take bases that were aligned past it. */
export const leadsTo = (inner: Breakend, end: Breakend, overrun: number): boolean =>
  isNear(inner, extended(end, (overrun - FRAGMENT_REACH) / 2), (overrun + FRAGMENT_REACH) / 2);

const furthest = (ends: Breakend[]) =>
  ends.reduce((a, b) => (directionOf(a) * (b.position - a.position) > 0 ? b : a));

/** `discordant` are of one contig, in order. */
export function findPairClusters(chrom: string, discordant: readonly Read[], genome: Genome): PairCluster[] {
  type Pair = { read: Read; end: Breakend; partner: Breakend };
  const groups: Pair[][] = [];
  let firstOpen = 0;
  for (const read of discordant) {
    const partner = mateOf(read, genome);
    if (!partner) continue;
    const pair = { read, end: innerEnd(read, chrom), partner };
    while (firstOpen < groups.length && groups[firstOpen]![0]!.read.start < read.start - FRAGMENT_REACH)
      firstOpen++;
    const group = groups
      .slice(firstOpen)
      .find(
        ([first]) => first!.end.keeps === pair.end.keeps && isNear(first!.partner, partner, FRAGMENT_REACH),
      );
    if (group) group.push(pair);
    else groups.push([pair]);
  }
  return groups
    .filter(({ length }) => length >= MIN_PAIRS)
    .map((pairs) => ({
      end: furthest(pairs.map(({ end }) => end)),
      partner: furthest(pairs.map(({ partner }) => partner)),
      reads: pairs.map(({ read }) => read),
    }));
}
