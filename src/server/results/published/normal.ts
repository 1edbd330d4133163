// A tumour's result against the normal that its sample names now.
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import {
  loadResult,
  storedReadsOf,
  type Result,
  type StoredReads,
  loadResults,
  readsRemovedOf,
} from './results.js';

/** A matched normal's aligned reads. */
export type StoredNormal = StoredReads & { sampleId: number; name: string };

/** Null while the normal has no result, and once it is deleted or its reads are removed. */
export async function normalReadsOf(db: Database, { normal_id }: SampleRow): Promise<StoredNormal | null> {
  if (normal_id === null) return null;
  const normal = await db
    .selectFrom('samples')
    .select(['name', 'annotation_run_id'])
    .where('id', '=', normal_id)
    .where('deleted', 'is', null)
    .executeTakeFirst();
  const result = normal && (await loadResult(db, normal.annotation_run_id));
  const reads = result && storedReadsOf(result);
  return normal && reads ? { ...reads, sampleId: normal_id, name: normal.name } : null;
}

/** Whether it was judged against another normal or none, or, while it is open, against earlier reads of this one. */
export async function isForOtherNormal(
  db: Database,
  { analysis }: Result,
  sample: SampleRow,
): Promise<boolean> {
  if (analysis.normal_id !== sample.normal_id) return true;
  const reads = sample.status === 'open' ? await normalReadsOf(db, sample) : null;
  return reads !== null && reads.analysisId !== analysis.normal_analysis_id;
}

/** The result of the very reads that a tumour was judged against. Undefined once they are purged. */
export async function normalResultOf(db: Database, { analysis }: Result): Promise<Result | undefined> {
  const run = await db
    .selectFrom('annotation_runs')
    .select('id')
    .where('analysis_id', '=', analysis.normal_analysis_id ?? 0)
    .orderBy('id')
    .executeTakeFirst();
  return run && loadResult(db, run.id);
}

/** By the normal's id: when its aligned reads were removed. */
export async function removalsOfNormals(
  db: Database,
  tumours: SampleRow[],
): Promise<Map<number | null, string | null>> {
  const ids = tumours.flatMap(({ normal_id }) => normal_id ?? []);
  if (ids.length === 0) return new Map();
  const normals = await db.selectFrom('samples').select('annotation_run_id').where('id', 'in', ids).execute();
  const results = await loadResults(
    db,
    idsOf(normals, (normal) => normal.annotation_run_id),
  );
  return new Map([...results.values()].map((result) => [result.analysis.sample_id, readsRemovedOf(result)]));
}
