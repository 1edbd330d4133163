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

export function isDiscordant({ flags, contig, mateContig, start, mateStart }: Read): boolean {
  if (!(flags & FLAG.paired) || flags & (FLAG.properPair | FLAG.supplementary)) return false;
  return (
    (flags & FLAG.mateUnmapped) !== 0 ||
    contig !== mateContig ||
    Math.abs(mateStart - start) >= MIN_MATE_DISTANCE
  );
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
