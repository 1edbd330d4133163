import type { Services } from '../../platform/services.js';
import { quotePath } from './duckdb.js';
import { PARQUET_FILE } from './parquet.js';

export interface Run {
  run: number;
  storage_prefix: string;
}

export const listOf = (paths: string[], options = ''): string =>
  `read_parquet([${paths.map(quotePath).join(', ')}], hive_partitioning = false${options})`;

/** These runs' own files as one table, with the column `run` added. */
export async function runFiles({ storage }: Pick<Services, 'storage'>, runs: Run[]): Promise<string> {
  const paths = await Promise.all(
    runs.map(({ storage_prefix }) => storage.localPath(`${storage_prefix}/${PARQUET_FILE}`)),
  );
  const run = `[${runs.map((each) => each.run).join(', ')}][file_index::INTEGER + 1]`;
  return `(select *, ${run} as run from ${listOf(paths, ', union_by_name = true')})`;
}
