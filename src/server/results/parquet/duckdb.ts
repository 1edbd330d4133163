import { createRequire } from 'node:module';
import type * as DuckDb from '@duckdb/node-api';
import type { ColumnType } from '../../../core/variants/columns.js';

export const SQL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  terms: 'VARCHAR',
  integer: 'BIGINT',
  decimal: 'DOUBLE',
  flag: 'BOOLEAN',
};

export const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A path to read, as an SQL value. DuckDB would take `*`, `?` and `[` in it for a pattern. */
export const quotePath = (path: string): string => quoteText(path.replace(/[*?[]/g, '[$&]'));

export function readParquet(paths: string[]): string {
  return `read_parquet([${paths.map(quotePath).join(', ')}], hive_partitioning = false, union_by_name = ${paths.length > 1})`;
}

/** An in-memory DuckDB that downloads nothing, and spills to `spillFolder` past its memory. */
export function openDuckDb(options: {
  memoryMb: number;
  spillFolder: string;
  threads: number;
}): Promise<DuckDb.DuckDBInstance> {
  // Importing it takes twice as long, since Node first reads all of its files for their exports.
  const { DuckDBInstance } = createRequire(import.meta.url)('@duckdb/node-api') as typeof DuckDb;
  return DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    memory_limit: `${options.memoryMb}MB`,
    temp_directory: options.spillFolder,
    threads: String(options.threads),
  });
}
