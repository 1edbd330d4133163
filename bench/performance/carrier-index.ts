import { toJson } from '../../src/server/platform/database/values.js';
import type { Services } from '../../src/server/platform/services.js';
import type { Run } from '../../src/server/results/parquet/run-files.js';
import { newSegmentKey } from '../../src/server/review/cohort/carriers.js';
import { MAX_RUNS, nextMerge, type Merge, type Segment } from '../../src/server/review/cohort/merge-plan.js';
import { writeSegment } from '../../src/server/review/cohort/write-segment.js';

const newSegment = ({ segments, runs }: Merge): Segment => ({
  id: 0,
  storage_key: newSegmentKey(),
  runs: [...segments.flatMap((segment) => segment.runs), ...runs.map(({ run }) => run)],
});

function segmentsAfter(runs: Run[], calls: Map<number, number>): Segment[] {
  let segments: Segment[] = [];
  for (let count = 1; count <= runs.length; count++) {
    const merge = nextMerge(segments, runs.slice(0, count), calls);
    if (merge) segments = [...segments.filter((each) => !merge.segments.includes(each)), newSegment(merge)];
  }
  return segments;
}

/** Writes the segments that adding the results one by one would leave, without the merges on the way. */
export async function indexAsIfInTurn(services: Services): Promise<void> {
  const { db, storage } = services;
  const runs = await db
    .selectFrom('annotation_runs')
    .select(['id as run', 'storage_prefix', 'variants_count'])
    .orderBy('id')
    .execute();
  const callsOf = new Map(runs.map(({ run, variants_count }) => [run, variants_count]));
  async function write(merge: Merge): Promise<Segment> {
    const segment = newSegment(merge);
    const calls = segment.runs.reduce((sum, run) => sum + callsOf.get(run)!, 0);
    await writeSegment(services, segment.storage_key, { ...merge, kept: segment.runs, calls });
    return segment;
  }
  for (const planned of segmentsAfter(runs, callsOf)) {
    const own = runs.filter(({ run }) => planned.runs.includes(run));
    const pieces: Segment[] = [];
    while (own.length > 0) pieces.push(await write({ segments: [], runs: own.splice(0, MAX_RUNS) }));
    const { storage_key } = await write({ segments: pieces, runs: [] });
    for (const piece of pieces) await storage.remove(piece.storage_key);
    const { assembly } = await db.selectFrom('projects').select('assembly').executeTakeFirstOrThrow();
    await db
      .insertInto('carrier_segments')
      .values({ assembly, storage_key, run_ids: toJson(planned.runs) })
      .execute();
  }
}
