// Makes a sample's profile as its reads go by.
import { canonicalContig } from '../../core/variants/variant.js';
import { encodeBases } from '../calling/sequence.js';
import { BASE_LETTERS, CIGAR, isAligned, type BamRead } from '../formats/bam.js';
import type { Genome } from '../genome.js';
import { IntervalIndex, mergeIntervals, type Interval } from '../intervals.js';
import type { Tally } from '../quality/depth-tallies.js';
import { MIN_BASE_QUALITY, type DepthBlock } from '../quality/depth.js';
import { alleleKey, gapCode, placeOfKey, WINDOW_BASES, windowsOf, type AlleleProfile } from './profile.js';

/** A region's sequence and its counts are held while reads reach it, so long ones are cut. */
const MAX_REGION_BASES = 1 << 14;
const ANY_BASE = BASE_LETTERS.indexOf('N');

class RegionCounts implements Tally {
  readonly chrom: string;
  readonly start: number;
  readonly end: number;
  readonly depths: Uint32Array;
  /** Key, reads and depth of each allele in turn, for the bases whose depth is final. */
  readonly settled: number[] = [];
  private readonly open = new Map<number, number>();
  private reference: Uint8Array | undefined;

  constructor(
    { chrom, start, end }: Interval,
    private readonly genome: Genome,
  ) {
    this.chrom = chrom;
    this.start = start;
    this.end = end;
    this.depths = new Uint32Array(windowsOf(this));
  }

  count(position: number, code: number): void {
    if (position < this.start || position >= this.end) return;
    const key = alleleKey(position - this.start, code);
    this.open.set(key, (this.open.get(key) ?? 0) + 1);
  }

  /** `shift` turns a position into an offset in the read. */
  compare(read: BamRead, from: number, to: number, shift: number): void {
    const { start, end } = this;
    const reference = (this.reference ??= encodeBases(this.genome.bases(this.chrom, start, end)));
    const last = Math.min(to, end);
    for (let position = Math.max(from, start); position < last; position++) {
      const base = read.base(position + shift);
      if (base !== reference[position - start] && base !== ANY_BASE)
        if (read.quality(position + shift) >= MIN_BASE_QUALITY) this.count(position, base);
    }
  }

  add({ start, end, depth }: DepthBlock): void {
    for (let position = Math.max(start, this.start); position < Math.min(end, this.end); position++) {
      const place = position - this.start;
      const window = Math.floor(place / WINDOW_BASES);
      const here = depth[position - start]!;
      // A window whose first base has no read stays at zero.
      if (place % WINDOW_BASES === 0 || here < this.depths[window]!) this.depths[window] = here;
    }
    const final = [...this.open].filter(([key]) => this.start + placeOfKey(key) < end);
    for (const [key, reads] of final.sort((a, b) => a[0] - b[0])) {
      const at = this.start + placeOfKey(key) - start;
      if (at >= 0) this.settled.push(key, reads, depth[at]!);
      this.open.delete(key);
    }
    if (end >= this.end) this.reference = undefined;
  }
}

function cut({ chrom, start, end }: Interval): Interval[] {
  return Array.from({ length: Math.ceil((end - start) / MAX_REGION_BASES) }, (_, piece) => ({
    chrom,
    start: start + piece * MAX_REGION_BASES,
    end: Math.min(end, start + (piece + 1) * MAX_REGION_BASES),
  }));
}

export class ProfileCounter {
  /** They must be given the depth. */
  readonly tallies: RegionCounts[];
  private readonly index: IntervalIndex<RegionCounts>;

  constructor(
    regions: readonly Interval[],
    private readonly genome: Genome,
  ) {
    this.tallies = mergeIntervals(regions)
      .flatMap(cut)
      .map((region) => new RegionCounts(region, genome));
    this.index = new IntervalIndex(this.tallies);
  }

  /** `from` is the first 0-based position at which the read counts. */
  add(read: BamRead, chrom: string, from: number): void {
    for (const region of this.index.overlapping(chrom, from, read.end)) {
      let position = read.start;
      let offset = 0;
      for (let index = 0; index < read.operationCount; index++) {
        const operation = read.operation(index);
        const length = read.operationLength(index);
        const isInsertion = operation === CIGAR.insertion;
        if (isAligned(operation))
          region.compare(read, Math.max(from, position), position + length, offset - position);
        else if ((isInsertion || operation === CIGAR.deletion) && position > from) {
          const inserted = isInsertion ? read.text(offset, offset + length) : '';
          this.countGap(region, position, isInsertion ? 0 : length, inserted);
        }
        if (isAligned(operation) || isInsertion || operation === CIGAR.softClip) offset += length;
        if (isAligned(operation) || operation === CIGAR.deletion || operation === CIGAR.skip)
          position += length;
      }
    }
  }

  /** Moved left, as a call would be. */
  private countGap(region: RegionCounts, position: number, deleted: number, inserted: string): void {
    const baseAt = (at: number) => this.genome.bases(region.chrom, at, at + 1);
    let start = position;
    let bases = inserted;
    while (start > 1 && baseAt(start - 1) === (bases.at(-1) ?? baseAt(start - 1 + deleted))) {
      bases &&= baseAt(start - 1) + bases.slice(0, -1);
      start--;
    }
    region.count(start - 1, gapCode(deleted, bases));
  }

  finish(): AlleleProfile {
    const { tallies } = this;
    const size = tallies.reduce((sum, { settled }) => sum + settled.length / 3, 0);
    const profile = {
      regions: tallies.map(({ chrom, start, end }) => ({ chrom: canonicalContig(chrom), start, end })),
      depths: new Uint32Array(tallies.reduce((sum, region) => sum + windowsOf(region), 0)),
      keys: new Float64Array(size),
      reads: new Uint32Array(size),
      depthsAtKeys: new Uint32Array(size),
    };
    let window = 0;
    let next = 0;
    for (const { depths, settled } of tallies) {
      profile.depths.set(depths, window);
      for (let at = 0; at < settled.length; at += 3, next++) {
        profile.keys[next] = alleleKey(window * WINDOW_BASES, 0) + settled[at]!;
        profile.reads[next] = settled[at + 1]!;
        profile.depthsAtKeys[next] = settled[at + 2]!;
      }
      window += depths.length;
    }
    return profile;
  }
}
