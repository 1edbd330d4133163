import type { AnalysedSample } from '../analyses/results.js';
import type { Context } from '../http/handler.js';
import { visibleSamples } from '../samples/access.js';
import { readParquet } from './duckdb.js';
import { PARQUET_FILE } from './parquet.js';
import type { Join } from './variant-view.js';

/** `project_freq`, over the current results of the project's samples. A control is no carrier. */
export async function cohortJoin(context: Context, { sample }: AnalysedSample): Promise<Join> {
  const runs = await visibleSamples(context)
    .innerJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .select('annotation_runs.storage_prefix')
    .where('samples.project_id', '=', sample.project_id)
    .where('samples.is_control', '=', 0)
    .execute();
  if (runs.length === 0) return { columns: {}, clause: '' };
  const paths = await Promise.all(
    runs.map((run) => context.storage.localPath(`${run.storage_prefix}/${PARQUET_FILE}`)),
  );
  return {
    columns: { project_freq: `coalesce(cohort.carriers, 0) / ${runs.length}` },
    clause: `left join (select id, count(*) as carriers from ${readParquet(paths)} group by id) cohort on cohort.id = stored.id`,
  };
}
