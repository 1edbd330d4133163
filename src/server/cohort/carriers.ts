// Who carries what. A run that no segment of the index holds yet is read from its own file, so an answer never
// depends on how far the index has got.
import type { SelectQueryBuilder } from 'kysely';
import type { Tables } from '../database/tables.js';
import { fromJson } from '../database/values.js';
import type { Scope } from '../projects/access.js';
import { visibleSamples } from '../samples/access.js';
import type { Services } from '../services.js';
import { quotePath } from '../variants/duckdb.js';
import { PARQUET_FILE } from '../variants/parquet.js';

export interface Run {
  run: number;
  storage_prefix: string;
}

/** The current results of the samples that the caller may see. A control is no carrier. */
export function currentRuns(scope: Scope): SelectQueryBuilder<Tables, 'samples' | 'annotation_runs', Run> {
  return visibleSamples(scope)
    .innerJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .select(['annotation_runs.id as run', 'annotation_runs.storage_prefix'])
    .where('samples.is_control', '=', 0);
}

const listOf = (paths: string[], options = '') =>
  `read_parquet([${paths.map(quotePath).join(', ')}], hive_partitioning = false${options})`;

/** These runs' own files as one table, with the column `run` added. */
export async function runFiles({ storage }: Pick<Services, 'storage'>, runs: Run[]): Promise<string> {
  const paths = await Promise.all(
    runs.map(({ storage_prefix }) => storage.localPath(`${storage_prefix}/${PARQUET_FILE}`)),
  );
  const run = `[${runs.map((each) => each.run).join(', ')}][file_index::INTEGER + 1]`;
  return `(select *, ${run} as run from ${listOf(paths, ', union_by_name = true')})`;
}

/** A segment keeps each call as one number. */
export const PACKED_CALL = '2 * run + copies - 1';
const UNPACKED_CALL = 'packed >> 1 as run, (packed & 1) + 1 as copies';

/** SQL for rows of `pos`, `last`, `contig`, `id`, `run` and `copies`, from segments and from runs' own files. */
export async function carrierRows(
  services: Pick<Services, 'storage'>,
  segmentKeys: string[],
  runs: Run[],
): Promise<string> {
  const paths = await Promise.all(segmentKeys.map((key) => services.storage.localPath(key)));
  const ofRuns = async () => `
    select pos, coalesce("end", pos + length(ref) - 1) as last, contig, id, run::INTEGER as run,
      case when hz in ('hom', 'homoplasmic') then 2 else 1 end as copies
    from ${await runFiles(services, runs)}`;
  const ofSegments = `
    select pos, last, contig, id, ${UNPACKED_CALL}
    from (select pos, last, contig, id, unnest(calls) as packed from ${listOf(paths)})`;
  const parts = [...(paths.length > 0 ? [ofSegments] : []), ...(runs.length > 0 ? [await ofRuns()] : [])];
  return `(${parts.join(' union all ')})`;
}

/** As `carrierRows`, for at least one run. It may hold other runs too, and one run twice. */
export async function carriersAmong(
  services: Pick<Services, 'db' | 'storage'>,
  runs: Run[],
): Promise<string> {
  const segments = await services.db
    .selectFrom('carrier_segments')
    .selectAll()
    .where('retired', 'is', null)
    .execute();
  const left = new Set(runs.map(({ run }) => run));
  const needed = segments.filter(
    ({ run_ids }) => fromJson(run_ids).filter((run) => left.delete(run)).length > 0,
  );
  return carrierRows(
    services,
    needed.map(({ storage_key }) => storage_key),
    runs.filter(({ run }) => left.has(run)),
  );
}
