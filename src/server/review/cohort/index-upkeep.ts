// The carrier index: results are gathered into segments sorted by position, and small segments into larger ones.
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { isReadable, newSegmentKey } from './carriers.js';
import { nextMerge } from './merge-plan.js';
import { writeSegment } from './write-segment.js';

const RETIRED_MS = 3_600_000;

/** False when there is nothing left to do. If two servers do the same merge, the runs are merely held twice. */
async function mergeOnce(
  services: Pick<Services, 'clock' | 'config' | 'db' | 'storage'>,
  assembly: string,
  signal: AbortSignal,
): Promise<boolean> {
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
    .select('annotation_runs.variants_count')
    .where('assembly', '=', assembly)
    .where('purged', 'is', null)
    .orderBy('annotation_runs.id')
    .execute();
  const current = runs.filter(({ run, annotation_run_id }) => run === annotation_run_id);
  const segments = live.map((row) => ({ ...row, runs: fromJson(row.run_ids) }));
  const callsOf = new Map(runs.map(({ run, variants_count }) => [run, variants_count]));
  const merge = nextMerge(segments, current, callsOf);
  if (!merge) return false;

  const held = new Set([
    ...merge.segments.flatMap((segment) => segment.runs),
    ...merge.runs.map(({ run }) => run),
  ]);
  const kept = current.map(({ run }) => run).filter((run) => held.has(run));
  const storage_key = newSegmentKey();
  const calls = kept.reduce((sum, run) => sum + callsOf.get(run)!, 0);
  if (kept.length > 0) await writeSegment(services, storage_key, { ...merge, kept, calls }, signal);
  await runChange({ db }, async ({ db: trx }) => {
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

/** Brings the index up to date. A segment that is lost or cannot be read is forgotten, and its results are indexed again. */
export function updateCarrierIndex(
  services: Pick<Services, 'clock' | 'config' | 'db' | 'storage' | 'variants'>,
): Promise<void> {
  const { db, storage } = services;
  return services.variants.background.run('carrier index', async (signal) => {
    for (const { id, storage_key, retired } of await db
      .selectFrom('carrier_segments')
      .selectAll()
      .execute()) {
      const isSpent =
        retired === null
          ? !isReadable({ storage_key }) || (await storage.size(storage_key)) === null
          : retired < now(services, -RETIRED_MS);
      if (!isSpent) continue;
      await storage.remove(storage_key);
      await db.deleteFrom('carrier_segments').where('id', '=', id).execute();
    }
    for (const { assembly } of await db.selectFrom('projects').select('assembly').distinct().execute())
      while (await mergeOnce(services, assembly, signal)) signal.throwIfAborted();
  });
}

/** For whoever has just added a result, and need not wait. */
export function updateCarrierIndexSoon(
  services: Pick<Services, 'clock' | 'config' | 'db' | 'log' | 'storage' | 'variants'>,
): void {
  updateCarrierIndex(services).catch((error: unknown) => {
    if (!services.variants.background.isStopping)
      services.log.error({ err: error }, 'Could not update the carrier index');
  });
}
