import { quotePath } from './duckdb.js';
import type { DuckDbSession } from './engine.js';

const MAX_REMEMBERED = 1000;

/** By path. Stored files never change. */
const remembered = new Map<string, string[]>();

/** The columns that are null in every row, by the file's footer. */
export async function emptyColumnsOf(duckDb: DuckDbSession, path: string): Promise<string[]> {
  const known = remembered.get(path);
  if (known) return known;
  const rows = await duckDb.rows<{ name: string }>(`
    select path_in_schema as name from parquet_metadata(${quotePath(path)}) group by name
    having bool_and(stats_null_count is not distinct from row_group_num_rows)`);
  const names = rows.map(({ name }) => name);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  remembered.set(path, names);
  return names;
}
