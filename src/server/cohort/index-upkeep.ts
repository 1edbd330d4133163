// The carrier index: results are gathered into segments sorted by position, and small segments into larger ones.
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { fromJson, toJson } from '../database/values.js';
import { now, type Services } from '../services.js';
import { quoteText } from '../variants/duckdb.js';
import { VariantEngine } from '../variants/engine.js';
import { carrierRows, type Run } from './carriers.js';

/** So many results make a segment, and so many segments of a size make one of the next. */
export const FAN_IN = 8;
/** A segment this large is not merged again, which bounds the work of any one merge. */
const FULL_RUNS = FAN_IN ** 3;
/** A lookup unpacks one group of each segment. */
const ROW_GROUP_ROWS = 8192;
const RETIRED_MS = 3_600_000;

interface Segment {
  id: number;
  storage_key: string;
  runs: number[];
}

interface Merge {
  segments: Segment[];
  runs: Run[];
}

const sizeOf = ({ runs }: Segment) => Math.floor(Math.log2(runs.length) / Math.log2(FAN_IN));

/** `stored` are the runs that still exist: a purged patient's variants must leave the index too. */
function nextMerge(segments: Segment[], current: Run[], stored: Set<number>): Merge | undefined {
  const purged = segments.find(({ runs }) => runs.some((run) => !stored.has(run)));
  if (purged) return { segments: [purged], runs: [] };
  const indexed = new Set(segments.flatMap(({ runs }) => runs));
  const waiting = current.filter(({ run }) => !indexed.has(run));
  if (waiting.length >= FAN_IN) return { segments: [], runs: waiting.slice(0, FAN_IN ** 2) };
  for (const segment of segments.filter(({ runs }) => runs.length < FULL_RUNS)) {
    const alike = segments.filter((other) => sizeOf(other) === sizeOf(segment));
    if (alike.length >= FAN_IN) return { segments: alike.slice(0, FAN_IN), runs: [] };
  }
  return undefined;
}

async function writeSegment(
  services: Services,
  key: string,
  merge: Merge,
  kept: number[],
  signal: AbortSignal,
): Promise<void> {
  const rows = await carrierRows(
    services,
    merge.segments.map(({ storage_key }) => storage_key),
    merge.runs,
  );
  // An engine of its own, with one thread, leaves people's queries their turns and their memory.
  const engine = new VariantEngine({ ...services.config, VARYA_CORES: 1 });
  const path = await engine.temporaryPath();
  try {
    const sorted = `from ${rows} where run in (${kept.join(', ')}) order by pos, id, run`;
    const options = `format parquet, compression zstd, row_group_size ${ROW_GROUP_ROWS}`;
    await engine.use((bench) => bench.run(`copy (${sorted}) to ${quoteText(path)} (${options})`), signal);
    await services.storage.moveIn(key, path);
  } finally {
    await engine.close();
    await rm(path, { force: true });
  }
}

/** False when there is nothing left to do. If two servers do the same merge, the runs are merely held twice. */
async function mergeOnce(services: Services, assembly: string, signal: AbortSignal): Promise<boolean> {
  const { db } = services;
  const live = await db
    .selectFrom('carrier_segments')
    .selectAll()
    .where('assembly', '=', assembly)
    .where('retired', 'is', null)
    .orderBy('id')
    .execute();
  const runs = await db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'analysis_id')
    .innerJoin('samples', 'samples.id', 'analyses.sample_id')
    .select(['annotation_runs.id as run', 'annotation_runs.storage_prefix', 'annotation_run_id'])
    .where('assembly', '=', assembly)
    .where('purged', 'is', null)
    .orderBy('annotation_runs.id')
    .execute();
  const current = runs.filter(({ run, annotation_run_id }) => run === annotation_run_id);
  const segments = live.map((row) => ({ ...row, runs: fromJson(row.run_ids) }));
  const merge = nextMerge(segments, current, new Set(runs.map(({ run }) => run)));
  if (!merge) return false;

  const held = new Set([
    ...merge.segments.flatMap((segment) => segment.runs),
    ...merge.runs.map(({ run }) => run),
  ]);
  const kept = current.map(({ run }) => run).filter((run) => held.has(run));
  const storage_key = `carriers/${randomUUID()}.parquet`;
  if (kept.length > 0) await writeSegment(services, storage_key, merge, kept, signal);
  await db.transaction().execute(async (trx) => {
    const replaced = [0, ...merge.segments.map(({ id }) => id)];
    await trx
      .updateTable('carrier_segments')
      .set({ retired: now(services) })
      .where('id', 'in', replaced)
      .execute();
    if (kept.length > 0)
      await trx
        .insertInto('carrier_segments')
        .values({ assembly, storage_key, run_ids: toJson(kept) })
        .execute();
  });
  return true;
}

/** Brings the index up to date. A segment whose file is lost is forgotten, and its results are indexed again. */
export function updateCarrierIndex(services: Services): Promise<void> {
  const { db, storage } = services;
  return services.variants.background.run('carrier index', async (signal) => {
    for (const { id, storage_key, retired } of await db
      .selectFrom('carrier_segments')
      .selectAll()
      .execute()) {
      const isSpent =
        retired === null ? (await storage.size(storage_key)) === null : retired < now(services, -RETIRED_MS);
      if (!isSpent) continue;
      await storage.remove(storage_key);
      await db.deleteFrom('carrier_segments').where('id', '=', id).execute();
    }
    for (const { assembly } of await db.selectFrom('projects').select('assembly').distinct().execute())
      while (await mergeOnce(services, assembly, signal)) signal.throwIfAborted();
  });
}

/** For whoever has just added a result, and need not wait. */
export function updateCarrierIndexSoon(services: Services): void {
  updateCarrierIndex(services).catch((error: unknown) => {
    if (!services.variants.background.isStopping)
      services.log.error({ err: error }, 'Could not update the carrier index');
  });
}
