// Who carries what. A run that no segment of the index holds yet is read from its own file, so an answer never
// depends on how far the index has got.
import { randomUUID } from 'node:crypto';
import type { SelectQueryBuilder } from 'kysely';
import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { listOf, runFiles, type Run } from '../../results/parquet/run-files.js';
import { gapRows } from './gaps.js';

/** The current results of the samples that the caller may see. A control is no carrier. */
export function currentRuns(scope: Scope): SelectQueryBuilder<Tables, 'samples' | 'annotation_runs', Run> {
  return visibleSamples(scope)
    .innerJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .select(['annotation_runs.id as run', 'annotation_runs.storage_prefix'])
    .where('samples.is_control', '=', 0);
}

/** A segment keeps each call as one number. */
export const PACKED_CALL = '4 * run + 2 * is_doubtful::INTEGER + copies - 1';
const UNPACKED_CALL = 'packed >> 2 as run, (packed & 1) + 1 as copies, (packed & 2) > 0 as is_doubtful';

/** It names the layout. A segment of another is not read, and its results are indexed again. */
const SEGMENT_ENDING = '.v2.parquet';
export const newSegmentKey = (): string => `carriers/${randomUUID()}${SEGMENT_ENDING}`;
export const isReadable = ({ storage_key }: { storage_key: string }): boolean =>
  storage_key.endsWith(SEGMENT_ENDING);

/**
 * SQL for rows of `pos`, `last`, `contig`, `id`, `run`, `copies` and `is_doubtful` (it failed a filter), from segments
 * and from runs' own files. A row of a gap has `gap_from` and no `id`: see `gapRows`.
 */
export async function carrierRows(
  services: Pick<Services, 'db' | 'storage'>,
  segmentKeys: string[],
  runs: Run[],
  { withGaps = false } = {},
): Promise<string> {
  const paths = await Promise.all(segmentKeys.map((key) => services.storage.localPath(key)));
  const parts: string[] = [];
  if (paths.length > 0)
    parts.push(`
      select pos, last, contig, id, gap_from, ${UNPACKED_CALL} from (
        select pos, last, contig, id, gap_from, unnest(calls) as packed from ${listOf(paths)}
        ${withGaps ? '' : 'where gap_from is null'})`);
  if (runs.length > 0)
    parts.push(`
      select pos, coalesce("end", pos + length(ref) - 1) as last, contig, id, null::BIGINT as gap_from,
        run::INTEGER as run, case when hz in ('hom', 'homoplasmic') then 2 else 1 end as copies,
        coalesce("filter" != 'PASS', false) as is_doubtful
      from ${await runFiles(services, runs)} where pos is not null`);
  const gaps =
    withGaps &&
    runs.length > 0 &&
    (await gapRows(
      services,
      runs.map(({ run }) => run),
    ));
  if (gaps) parts.push(`select pos, last, contig, null, gap_from, run, 1, true from ${gaps}`);
  return `(${parts.join(' union all ')})`;
}

/** As `carrierRows`, for at least one run. It may hold other runs too, and one run twice. */
export async function carriersAmong(
  services: Pick<Services, 'db' | 'storage'>,
  runs: Run[],
  options?: { withGaps: boolean },
): Promise<string> {
  const segments = await services.db
    .selectFrom('carrier_segments')
    .selectAll()
    .where('retired', 'is', null)
    .execute();
  const left = new Set(runs.map(({ run }) => run));
  const needed = segments
    .filter(isReadable)
    .filter(({ run_ids }) => fromJson(run_ids).filter((run) => left.delete(run)).length > 0);
  return carrierRows(
    services,
    needed.map(({ storage_key }) => storage_key),
    runs.filter(({ run }) => left.has(run)),
    options,
  );
}
