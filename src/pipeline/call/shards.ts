import { CONTEXT_BASES, type BlockPlan } from '../../genomics/calling/block.js';
import type { Span } from '../../genomics/calling/sequence.js';
import { groupByContig, type Interval } from '../../genomics/intervals.js';

/** The blocks of one contig whose reads are held in memory together. */
export type Shard = BlockPlan[];

/** The least keeps a shard several reads wide; the most bounds its reference and depth arrays. */
const MIN_SHARD_BASES = 1_000;
const MAX_SHARD_BASES = 1_000_000;
/** Regions closer than this share reads, and their calls may be phased together. */
const BLOCK_GAP = 5 * CONTEXT_BASES;

function addRegion(shard: Shard, { chrom, start, end }: Interval, previousEnd: number): void {
  if (shard.length === 0 || start - previousEnd > BLOCK_GAP) shard.push({ chrom, regions: [], previousEnd });
  shard.at(-1)!.regions.push({ start, end });
}

/**
 * Cuts the regions into shards of about equal numbers of reads. The cuts depend on the reads alone, never on the
 * number of threads, so neither do the calls.
 */
export function planShards(
  regions: readonly Interval[],
  readsByContig: ReadonlyMap<string, number>,
  readsPerShard: number,
): Shard[] {
  const shards: Shard[] = [];
  for (const [chrom, spans] of groupByContig(regions)) {
    const reads = readsByContig.get(chrom) ?? 0;
    if (reads === 0) continue;
    const bases = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    const even = Math.ceil(bases / Math.ceil(reads / readsPerShard));
    const shardBases = Math.min(MAX_SHARD_BASES, Math.max(MIN_SHARD_BASES, even));
    let room = 0;
    let previousEnd = 0;
    for (const span of spans) {
      for (let start = span.start; start < span.end; start = previousEnd) {
        if (room <= 0) {
          shards.push([]);
          room = shardBases;
        }
        // A short region is never cut: a change is best judged with all of its surroundings in one place.
        const end =
          span.end - start < room + MIN_SHARD_BASES ? span.end : start + Math.max(room, MIN_SHARD_BASES);
        addRegion(shards.at(-1)!, { chrom, start, end }, previousEnd);
        room -= end - start;
        previousEnd = end;
      }
    }
  }
  return shards;
}

/** Cuts a shard that holds far more reads than its contig's average promised. `readsFor` says what a span needs loaded. */
export function cutDeepShard(shard: Shard, readsFor: (span: Span) => number, readsPerShard: number): Shard[] {
  const { chrom } = shard[0]!;
  const pieces: Shard[] = [];
  let { previousEnd } = shard[0]!;
  let room = 0;
  for (const region of shard.flatMap(({ regions }) => regions)) {
    for (let { start } = region; start < region.end; start = previousEnd) {
      const end = region.end - start < 2 * MIN_SHARD_BASES ? region.end : start + MIN_SHARD_BASES;
      const reads = readsFor({ start, end });
      if (pieces.length === 0 || reads > room) {
        pieces.push([]);
        room = readsPerShard;
      }
      addRegion(pieces.at(-1)!, { chrom, start, end }, previousEnd);
      room -= reads;
      previousEnd = end;
    }
  }
  return pieces;
}
