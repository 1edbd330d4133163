/** A stretch of a contig: 0-based, with `end` excluded, as in BED. */
export interface Interval {
  chrom: string;
  start: number;
  end: number;
}

/** By contig, in order of first appearance; each list sorted by start. */
export function groupByContig<T extends Interval>(intervals: Iterable<T>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const interval of intervals) {
    const group = groups.get(interval.chrom);
    if (group) group.push(interval);
    else groups.set(interval.chrom, [interval]);
  }
  for (const group of groups.values()) group.sort((a, b) => a.start - b.start || a.end - b.end);
  return groups;
}

/** Joins intervals that overlap, touch or lie at most `gap` bases apart. Contigs keep their order. */
export function mergeIntervals(intervals: Iterable<Interval>, gap = 0): Interval[] {
  const merged: Interval[] = [];
  for (const group of groupByContig(intervals).values()) {
    let open: Interval | undefined;
    for (const { chrom, start, end } of group) {
      if (open && start <= open.end + gap) open.end = Math.max(open.end, end);
      else merged.push((open = { chrom, start, end }));
    }
  }
  return merged;
}

/** Widens each interval on both sides, within its contig, and merges the result. */
export function padIntervals(
  intervals: readonly Interval[],
  bases: number,
  contigLength: (chrom: string) => number | undefined = () => undefined,
): Interval[] {
  return mergeIntervals(
    intervals.map(({ chrom, start, end }) => ({
      chrom,
      start: Math.max(0, start - bases),
      end: Math.min(contigLength(chrom) ?? Infinity, end + bases),
    })),
  );
}

/** Distinct bases: one that several intervals hold counts once. */
export function countBases(intervals: Iterable<Interval>): number {
  return mergeIntervals(intervals).reduce((sum, { start, end }) => sum + end - start, 0);
}

/** The bases that are in both sets, merged. */
export function intersectIntervals(first: Iterable<Interval>, second: Iterable<Interval>): Interval[] {
  const index = new IntervalIndex(mergeIntervals(second));
  return mergeIntervals(first).flatMap(({ chrom, start, end }) =>
    index
      .overlapping(chrom, start, end)
      .map((other) => ({ chrom, start: Math.max(start, other.start), end: Math.min(end, other.end) })),
  );
}

/** The bases of `intervals` that are not in `removed`, merged. */
export function subtractIntervals(intervals: Iterable<Interval>, removed: Iterable<Interval>): Interval[] {
  const index = new IntervalIndex(mergeIntervals(removed));
  const left: Interval[] = [];
  for (const { chrom, start, end } of mergeIntervals(intervals)) {
    let from = start;
    for (const hole of index.overlapping(chrom, start, end)) {
      if (hole.start > from) left.push({ chrom, start: from, end: hole.start });
      from = hole.end;
    }
    if (from < end) left.push({ chrom, start: from, end });
  }
  return left;
}

/** The first index at which an ascending list exceeds `value`; its length if it never does. */
export function firstAbove(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? Infinity) > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Finds the intervals at a place. They may overlap each other. Contig names must match exactly. */
export class IntervalIndex<T extends Interval = Interval> {
  /** `reach[i]` is the furthest end among the first `i + 1` intervals, so it ascends and can be searched. */
  private readonly contigs = new Map<string, { sorted: T[]; reach: Float64Array }>();

  constructor(intervals: Iterable<T>) {
    for (const [chrom, sorted] of groupByContig(intervals)) {
      let furthest = 0;
      const reach = Float64Array.from(sorted, ({ end }) => (furthest = Math.max(furthest, end)));
      this.contigs.set(chrom, { sorted, reach });
    }
  }

  /** Those that share a base with `start`..`end`, in order of their starts. */
  overlapping(chrom: string, start: number, end: number): T[] {
    const contig = this.contigs.get(chrom);
    const found: T[] = [];
    if (!contig) return found;
    for (let at = firstAbove(contig.reach, start); ; at++) {
      const interval = contig.sorted[at];
      if (!interval || interval.start >= end) return found;
      if (interval.end > start) found.push(interval);
    }
  }

  overlaps(chrom: string, start: number, end: number): boolean {
    const contig = this.contigs.get(chrom);
    return (contig?.sorted[firstAbove(contig.reach, start)]?.start ?? Infinity) < end;
  }
}

export function inGenomeOrder<T extends Interval>(
  intervals: T[],
  genome: { contigs: readonly { name: string }[] },
): T[] {
  const ranks = new Map(genome.contigs.map(({ name }, rank) => [name, rank]));
  return intervals.sort((a, b) => ranks.get(a.chrom)! - ranks.get(b.chrom)! || a.start - b.start);
}
