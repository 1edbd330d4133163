// The places in its targets where a sample had too few reads to show a variant.
import { COVERAGE_FILES } from '../../../pipeline/coverage/tables.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { LEAST_USEFUL_DEPTH } from '../../results/coverage/examined-genes.js';
import { quotePath } from '../../results/parquet/duckdb.js';

/** A gap has a row for each stretch of this many bases that it touches, so that a place is looked up by equality. */
export const GAP_BIN_BASES = 1024;

/** `canonicalContig`, in SQL. */
const CONTIG = `case
  when regexp_matches(chrom, '(?i)^(chr)?(MT?|NC_012920(\\.\\d+)?)$') then 'MT'
  when regexp_matches(chrom, '^(chr)?[xy]$') then upper(right(chrom, 1))
  when chrom like 'NC_000023.%' then 'X' when chrom like 'NC_000024.%' then 'Y'
  else regexp_replace(regexp_replace(chrom, '(?i)^chr', ''), '^NC_0000(?:0(\\d)|(1\\d|2[012]))\\.\\d+$', '\\1\\2') end`;

/** SQL for rows of `pos` (the bin's start), `gap_from` and `last` (1-based), `contig` and `run`. Undefined if no run had reads. */
export async function gapRows(
  { db, storage }: Pick<Services, 'db' | 'storage'>,
  runIds: number[],
): Promise<string | undefined> {
  const analyses = await db
    .selectFrom('annotation_runs')
    .innerJoin('analyses', 'analyses.id', 'analysis_id')
    .select(['annotation_runs.id as run', 'analyses.storage_prefix', 'analyses.files'])
    .where('annotation_runs.id', 'in', [0, ...runIds])
    .execute();
  const measured = analyses.filter(({ files }) => fromJson(files).includes(COVERAGE_FILES.gaps));
  if (measured.length === 0) return undefined;
  const paths = await Promise.all(
    measured.map(({ storage_prefix }) => storage.localPath(`${storage_prefix}/${COVERAGE_FILES.gaps}`)),
  );
  const files = `read_csv([${paths.map(quotePath).join(', ')}], delim = '\t', quote = '', escape = '', header = true,
    all_varchar = true, union_by_name = true, hive_partitioning = false)`;
  return `(
    select ${GAP_BIN_BASES} * unnest(range(gap_from // ${GAP_BIN_BASES}, last // ${GAP_BIN_BASES} + 1)) as pos, *
    from (
      select start::BIGINT + 1 as gap_from, "end"::BIGINT as last, ${CONTIG} as contig,
        [${measured.map(({ run }) => run).join(', ')}][file_index::INTEGER + 1] as run
      from ${files}
      where reason = 'ambiguous' or (reason = 'low_depth' and mean_dp::DOUBLE < ${LEAST_USEFUL_DEPTH})
    ))`;
}
