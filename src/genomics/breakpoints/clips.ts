// Places at which reads leave the reference together, and what they go on with.
import { groupBy } from '../../core/group-by.js';
import { DELETION, INSERTION, MATCH, type Read, type SortedReads } from '../calling/reads.js';
import { ADAPTERS } from '../formats/fastq/survey.js';
import type { Genome } from '../genome.js';
import { reverseComplement } from '../sequence.js';
import { directionOf, extended, keptBases, lostBases, type Breakend } from './breakend.js';

export interface ClipCluster {
  end: Breakend;
  /** The consensus of the reads past the breakend, read away from it. */
  bases: string;
  /** Reads that clearly go on with those bases, and reads that clearly go on with the reference. */
  carriers: Read[];
  others: Read[];
  /** The carriers, and reads that go too short a way past the breakend to count as such. */
  crossing: Set<Read>;
}

const MIN_CLIP_BASES = 12;
const MIN_BASE_QUALITY = 15;
const MIN_GOOD_SHARE = 0.7;
const MIN_MOLECULES = 2;
/** Of the reads at the place. In deep reads any two clips would otherwise make a cluster. */
const MIN_CLIPPED_SHARE = 0.002;
/** An error beside a junction moves the clip by a few bases. */
const CLIP_SCATTER = 5;
const COMPARED_BASES = 40;
/** A read takes a side when it has this many fewer differences from it. */
const DECISIVE_DIFFERENCES = 4;
const MAX_DIFFERING_SHARE = 0.15;
/** A read must come this far along the kept side, or it may belong to a junction that faces this one. */
const ANCHOR_BASES = 25;
const SHORT_GAP_BASES = 20;
const MAX_OVERRUN = 150;
/** From where the consensus has three unknown bases close together. */
const UNREADABLE_END = /(N.{0,4}N.{0,4}N.*|N+)$/;
const ADAPTER_WORD = 12;
/** The first bases of an adapter may match the reference by chance, and so be aligned. */
const ADAPTER_STARTS = Object.values(ADAPTERS).flatMap((adapter) =>
  [0, 1, 2, 3, 4].map((aligned) => adapter.slice(aligned, aligned + ADAPTER_WORD)),
);
/** What a two-colour instrument reads when there is no signal. */
const NO_SIGNAL = 'G'.repeat(ADAPTER_WORD);

const clipOf = (read: Read, keeps: Breakend['keeps']) => (keeps === 'left' ? read.rightClip : read.leftClip);
const edgeOf = (read: Read, keeps: Breakend['keeps']) => (keeps === 'left' ? read.end : read.start);

export const countMolecules = (reads: readonly Read[]): number =>
  new Set(reads.map((read) => read.fragment)).size;

function hasGoodClip(read: Read, keeps: Breakend['keeps']): boolean {
  const clip = clipOf(read, keeps);
  if (clip < MIN_CLIP_BASES) return false;
  const from = keeps === 'left' ? read.length - clip : clip - MIN_CLIP_BASES;
  let good = 0;
  for (let at = from; at < from + MIN_CLIP_BASES; at++) if (read.quality(at) >= MIN_BASE_QUALITY) good++;
  return good >= MIN_GOOD_SHARE * MIN_CLIP_BASES;
}

/** The offset of the read's first base past the breakend; null if it does not come to there along the kept side. */
function offsetPast(read: Read, end: Breakend): number | null {
  const direction = directionOf(end);
  const lastKept = end.keeps === 'left' ? end.position - 1 : end.position;
  if (read.offsetAt(lastKept - direction * ANCHOR_BASES) < 0) return null;
  for (let back = 0; back <= 2 * CLIP_SCATTER; back++) {
    const offset = read.offsetAt(lastKept - direction * back);
    if (offset >= 0) return offset + direction * (back + 1);
  }
  return null;
}

/** Up to `length` bases of the read past the breakend, with N for a poor one. */
function basesPast(read: Read, end: Breakend, length: number): string {
  const direction = directionOf(end);
  let bases = '';
  let at = offsetPast(read, end) ?? -1;
  for (; at >= 0 && at < read.length && bases.length < length; at += direction)
    bases += read.quality(at) < MIN_BASE_QUALITY ? 'N' : read.letter(at);
  return end.keeps === 'left' ? bases : [...reverseComplement(bases)].reverse().join('');
}

/** Goes on while most of the sequences that reach so far agree. One that has strayed has no more say. */
function consensusOf(sequences: readonly string[]): string {
  let voters = sequences.map((bases) => ({ bases, differences: 0 }));
  let consensus = '';
  for (let at = 0; ; at++) {
    voters = voters.filter(({ bases, differences }) => at < bases.length && differences <= 2 + at / 10);
    if (voters.length < MIN_MOLECULES) return consensus.replace(UNREADABLE_END, '');
    const votes = [...'ACGT'].map((base) => voters.filter(({ bases }) => bases[at] === base).length);
    const most = Math.max(...votes);
    const base = 2 * most > votes.reduce((sum, count) => sum + count) ? 'ACGT'[votes.indexOf(most)]! : 'N';
    for (const voter of voters) if (voter.bases[at] !== base && voter.bases[at] !== 'N') voter.differences++;
    consensus += base;
  }
}

function countDifferences(bases: string, other: string): number {
  let count = 0;
  for (let at = 0; at < bases.length; at++) if (bases[at] !== other[at] && bases[at] !== 'N') count++;
  return count;
}

export function sortReads(end: Breakend, bases: string, near: readonly Read[], genome: Genome): ClipCluster {
  const cluster: ClipCluster = { end, bases, carriers: [], others: [], crossing: new Set() };
  const compared = Math.min(COMPARED_BASES, bases.length);
  const lost = lostBases(genome, end, compared);
  for (const read of near) {
    const past = basesPast(read, end, compared);
    const fromJunction = countDifferences(past, bases);
    const fromReference = countDifferences(past, lost);
    if (fromJunction < fromReference) cluster.crossing.add(read);
    if (Math.abs(fromJunction - fromReference) < DECISIVE_DIFFERENCES) continue;
    const isAligned = directionOf(end) * (edgeOf(read, end.keeps) - end.position) > 2 * CLIP_SCATTER;
    if (fromReference < fromJunction && isAligned) cluster.others.push(read);
    else if (fromJunction <= MAX_DIFFERING_SHARE * past.length) cluster.carriers.push(read);
  }
  return cluster;
}

const isSequencersOwn = (bases: string) =>
  bases.startsWith(NO_SIGNAL) ||
  ADAPTER_STARTS.some((start) => bases.slice(0, 2 * ADAPTER_WORD).includes(start));

/** The clipped reads by the position at which most of them are, fullest first. */
function groupClipped(reads: SortedReads, keeps: Breakend['keeps']): Map<number, Read[]> {
  const byEdge = groupBy(
    reads.all.filter((read) => hasGoodClip(read, keeps)),
    (read) => edgeOf(read, keeps),
  );
  const groups = new Map<number, Read[]>();
  for (const [position] of [...byEdge].sort((a, b) => b[1].length - a[1].length || a[0] - b[0])) {
    if (!byEdge.has(position)) continue;
    const group: Read[][] = [];
    for (let edge = position - CLIP_SCATTER; edge <= position + CLIP_SCATTER; edge++) {
      group.push(byEdge.get(edge) ?? []);
      byEdge.delete(edge);
    }
    groups.set(position, group.flat());
  }
  return groups;
}

/** Whether the read is aligned well past the breakend, by a short gap there and no other trouble. */
function crossesByShortGap(read: Read, end: Breakend): boolean {
  if (clipOf(read, end.keeps) > 0) return false;
  let position = read.start;
  for (let index = 0; index < read.operationCount; index++) {
    const operation = read.operation(index);
    const length = read.operationLength(index);
    const isGap = operation === INSERTION || operation === DELETION;
    if (isGap && length <= SHORT_GAP_BASES && Math.abs(position - end.position) <= length + CLIP_SCATTER)
      return directionOf(end) * (edgeOf(read, end.keeps) - end.position) >= COMPARED_BASES;
    if (operation === MATCH || operation === DELETION) position += length;
  }
  return false;
}

/** An aligner clips the reads that end just past a small indel. The others show it whole. */
const isSmallGap = ({ end, carriers }: ClipCluster): boolean =>
  2 * carriers.filter((read) => crossesByShortGap(read, end)).length > carriers.length;

export function findClipClusters(
  chrom: string,
  reads: SortedReads,
  genome: Genome,
  isWanted: (end: Breakend) => boolean,
): ClipCluster[] {
  const clusters: ClipCluster[] = [];
  for (const keeps of ['left', 'right'] as const)
    for (const [position, clipped] of groupClipped(reads, keeps)) {
      const end = { chrom, position, keeps };
      if (countMolecules(clipped) < MIN_MOLECULES || !isWanted(end)) continue;
      const near = reads.touching({ start: position - 1, end: position + 1 });
      if (clipped.length < MIN_CLIPPED_SHARE * near.length) continue;
      const bases = consensusOf(clipped.map((read) => basesPast(read, end, read.length)));
      if (bases.length < MIN_CLIP_BASES || isSequencersOwn(bases)) continue;
      const cluster = sortReads(end, bases, near, genome);
      if (countMolecules(cluster.carriers) >= MIN_MOLECULES && !isSmallGap(cluster)) clusters.push(cluster);
    }
  return clusters;
}

/**
 * An aligner goes on past a junction for as long as the two sides are alike, as between copies of a repeat. This is how
 * far: the bases before the breakend that the reads have from `partner`'s side, and not from their own.
 */
export function overrunOf({ end, carriers }: ClipCluster, partner: Breakend, genome: Genome): number {
  const own = keptBases(genome, end, MAX_OVERRUN);
  const theirs = lostBases(genome, partner, MAX_OVERRUN);
  const best = { bases: 0, lead: 0 };
  let lead = 0;
  for (
    let at = 0;
    at < Math.min(own.length, theirs.length) && lead > best.lead - DECISIVE_DIFFERENCES;
    at++
  ) {
    if (own[at] === theirs[at]) continue;
    const position = end.keeps === 'left' ? end.position - 1 - at : end.position + at;
    const letters = carriers.flatMap((read) => {
      const offset = read.offsetAt(position);
      if (offset < 0) return [];
      return end.keeps === 'left' ? reverseComplement(read.letter(offset)) : read.letter(offset);
    });
    lead += 2 * letters.filter((letter) => letter === theirs[at]).length > letters.length ? 1 : -1;
    if (lead <= best.lead) continue;
    best.lead = lead;
    best.bases = at + 1;
  }
  return best.bases;
}

/** The cluster with its breakend moved back over `shared`, the bases that its reads have there. */
export function movedBack(
  cluster: ClipCluster,
  shared: string,
  reads: SortedReads,
  genome: Genome,
): ClipCluster {
  const end = extended(cluster.end, -shared.length);
  const bases = shared + cluster.bases;
  const near = reads.touching({ start: end.position - 1, end: end.position + 1 });
  const { crossing } = sortReads(end, bases, near, genome);
  return { ...cluster, end, bases, crossing: new Set([...crossing, ...cluster.crossing]) };
}

/** The share of the read's good, aligned bases that differ from the reference. */
export function differingShare(read: Read, chrom: string, genome: Genome): number {
  const reference = genome.bases(chrom, read.start, read.end);
  let differences = 0;
  for (let at = 0; at < reference.length; at++) {
    const offset = read.offsetAt(read.start + at);
    if (offset >= 0 && read.quality(offset) >= MIN_BASE_QUALITY && read.letter(offset) !== reference[at])
      differences++;
  }
  return differences / read.alignedBases;
}
