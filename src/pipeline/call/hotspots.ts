import { hotspotSchema, type Hotspot } from '../../core/analysis/hotspots.js';
import { isSequenceAllele } from '../../core/findings/small-variant.js';
import { variantKey, type Call } from '../../core/variants/variant.js';
import type { Sensitivity } from '../../genomics/calling/detection.js';
import type { BedRegion } from '../../genomics/formats/bed.js';
import { IntervalIndex, type Interval } from '../../genomics/intervals.js';
import { formatCell } from '../coverage/tables.js';
import type { Shard } from './shards.js';

/** The part of a hotspot that lies in one shard. `hotspot` is its place in the panel's list. */
export type HotspotPart = Interval & { hotspot: number };

/** Gathers, as the shards are called, what could be seen and what was found at each hotspot. */
export class HotspotTally {
  private readonly index: IntervalIndex<HotspotPart>;
  private readonly measured = new Set<number>();
  readonly hotspots: Hotspot[];

  constructor(regions: readonly (Interval & Pick<BedRegion, 'name'>)[]) {
    this.index = new IntervalIndex(
      regions.map(({ chrom, start, end }, hotspot) => ({ chrom, start, end, hotspot })),
    );
    // One on a contig without reads is in no shard, and stays as it starts.
    this.hotspots = regions.map(({ name, chrom, start, end }) => {
      return {
        name,
        chrom,
        start: start + 1,
        end,
        depth: 0,
        detection_limit: null,
        passed: [],
        filtered: [],
      };
    });
  }

  partsIn(shard: Shard): HotspotPart[] {
    return shard.flatMap(({ chrom, regions }) =>
      regions.flatMap(({ start, end }) =>
        this.index
          .overlapping(chrom, start, end)
          .map((part) => ({ ...part, start: Math.max(start, part.start), end: Math.min(end, part.end) })),
      ),
    );
  }

  addSensitivity({ hotspot: at, depth, limit }: Sensitivity & { hotspot: number }): void {
    const hotspot = this.hotspots[at]!;
    const earlier = this.measured.has(at) ? hotspot : { depth, detection_limit: limit };
    hotspot.depth = Math.min(depth, earlier.depth);
    hotspot.detection_limit = limit && earlier.detection_limit && Math.max(limit, earlier.detection_limit);
    this.measured.add(at);
  }

  addCall(call: Call): void {
    if (!isSequenceAllele(call)) return;
    // An indel's first base is only an anchor; an insertion touches the bases on both sides of it.
    const isDeletion = call.alt.length === 1 && call.ref.length > 1 && call.ref[0] === call.alt;
    const isInsertion = call.ref.length === 1 && call.alt.length > 1;
    const start = call.pos - (isDeletion ? 0 : 1);
    const end = call.pos - 1 + call.ref.length + (isInsertion ? 1 : 0);
    for (const { hotspot } of this.index.overlapping(call.chrom, start, end))
      this.hotspots[hotspot]![call.filter === 'PASS' ? 'passed' : 'filtered'].push(variantKey(call));
  }
}

export function formatHotspots(hotspots: readonly Hotspot[]): string {
  const columns = hotspotSchema.keyof().options;
  const cell = (value: Hotspot[keyof Hotspot]) => formatCell(Array.isArray(value) ? value.join(',') : value);
  return [columns, ...hotspots.map((hotspot) => columns.map((column) => cell(hotspot[column])))]
    .map((cells) => `${cells.join('\t')}\n`)
    .join('');
}
