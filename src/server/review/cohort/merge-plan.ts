// Which parts of the carrier index to merge next. A lookup reads every segment, so there should be few; a merge
// rewrites all that it takes, so large ones should be rare.
import type { Run } from '../../results/parquet/run-files.js';

/** So many results wait outside the index before they are worth a merge. */
export const MIN_RUNS = 4;
/** So many files are opened in one merge. */
export const MAX_RUNS = 64;
/** A segment is left alone while it is more than this many times as large as what would join it. */
const RATIO = 4;
/** About 5,000 exomes or 100 genomes. No merge makes a larger segment, which bounds its work. */
const FULL_CALLS = 500_000_000;

export interface Segment {
  id: number;
  storage_key: string;
  runs: number[];
}

export interface Merge {
  segments: Segment[];
  runs: Run[];
}

/** `calls` has the runs that still exist: a purged patient's variants must leave the index too. */
export function nextMerge(
  segments: Segment[],
  current: Run[],
  calls: Map<number, number>,
): Merge | undefined {
  const purged = segments.find(({ runs }) => runs.some((run) => !calls.has(run)));
  if (purged) return { segments: [purged], runs: [] };
  const indexed = new Set(segments.flatMap(({ runs }) => runs));
  const waiting = current.filter(({ run }) => !indexed.has(run)).slice(0, MAX_RUNS);
  if (waiting.length < MIN_RUNS) return undefined;

  const sizeOf = (runs: number[]) => runs.reduce((sum, run) => sum + calls.get(run)! + 1, 0);
  const smallestFirst = segments
    .map((segment) => ({ segment, size: sizeOf(segment.runs) }))
    .sort((a, b) => a.size - b.size);
  const merge: Merge = { segments: [], runs: waiting };
  let total = sizeOf(waiting.map(({ run }) => run));
  for (const { segment, size } of smallestFirst) {
    if (size > RATIO * total || size + total > FULL_CALLS) break;
    merge.segments.push(segment);
    total += size;
  }
  return merge;
}
