import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Services } from '../../platform/services.js';
import { quoteText, readParquet } from '../../results/parquet/duckdb.js';
import { VariantEngine, type DuckDbSession } from '../../results/parquet/engine.js';
import { carrierRows, PACKED_CALL } from './carriers.js';
import type { Merge } from './merge-plan.js';

/** A lookup unpacks one group of each segment, and reads the bounds of all. */
const ROW_GROUP_ROWS = 4096;
/** DuckDB cannot spill lists to disk, so they are gathered from about this many calls at a time. */
const PART_CALLS = 2_000_000;
const SAMPLED_CALLS_PER_PART = 200;

export interface SegmentContent extends Merge {
  /** The runs to keep, of those that the segments and files hold. */
  kept: number[];
  /** How many calls those have. */
  calls: number;
  partCalls?: number;
}

/** Positions that cut the rows into about equal parts. */
async function cutsOf(
  duckDb: DuckDbSession,
  rows: string,
  calls: number,
  partCalls: number,
): Promise<number[]> {
  if (calls <= partCalls) return [];
  const percent = Math.min(100, (100 * SAMPLED_CALLS_PER_PART) / partCalls);
  const sampled = await duckDb.rows<{ pos: number }>(
    `select pos from ${rows} using sample ${percent} percent (bernoulli)`,
  );
  const step = Math.min(partCalls, SAMPLED_CALLS_PER_PART);
  const places = sampled.map(({ pos }) => pos).sort((a, b) => a - b);
  return [...new Set(places.filter((_, at) => at > 0 && at % step === 0))];
}

/** Stores one row for each variant and gap, in order of position, with the list of its calls. */
export async function writeSegment(
  services: Pick<Services, 'config' | 'db' | 'storage'>,
  key: string,
  { segments, runs, kept, calls, partCalls = PART_CALLS }: SegmentContent,
  signal?: AbortSignal,
): Promise<void> {
  const rows = await carrierRows(
    services,
    segments.map(({ storage_key }) => storage_key),
    runs,
    { withGaps: true },
  );
  // An engine of its own, with one thread, leaves people's queries their turns and their memory.
  const engine = new VariantEngine({ ...services.config, VARYA_CORES: 1 });
  const folder = await engine.temporaryPath();
  const whole = join(folder, 'whole');
  try {
    await mkdir(folder);
    await engine.use(async (duckDb) => {
      const copy = (query: string, path: string, options = '') => {
        signal?.throwIfAborted();
        return duckDb.run(`copy (${query}) to ${quoteText(path)} (format parquet${options})`);
      };
      await duckDb.run(`create temp table kept as select unnest([${kept.join(', ')}]) as run`);
      const bounds = [0, ...(await cutsOf(duckDb, rows, calls, partCalls)), Number.MAX_SAFE_INTEGER];
      const parts = bounds.slice(1).map((_, at) => join(folder, String(at)));
      for (const [at, part] of parts.entries())
        await copy(
          `select pos, last, contig, id, gap_from, list_sort(list(${PACKED_CALL})) as calls from ${rows}
           where pos >= ${bounds[at]} and pos < ${bounds[at + 1]} and run in (from kept)
           group by all order by pos, id`,
          part,
        );
      await copy(`from ${readParquet(parts)}`, whole, `, compression zstd, row_group_size ${ROW_GROUP_ROWS}`);
    }, signal);
    await services.storage.moveIn(key, whole);
  } finally {
    await engine.close();
    await rm(folder, { recursive: true, force: true });
  }
}
