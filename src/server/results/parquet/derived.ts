// Tables that are worked out from a result and from facts that can change. Any of them can be made again.
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { VERSION } from '../../../core/node/package.js';
import type { ColumnType } from '../../../core/variants/columns.js';
import { digestOf } from '../../platform/digest.js';
import type { Services } from '../../platform/services.js';
import { quotePath, quoteText, SQL_TYPES } from './duckdb.js';

export interface DerivedTable {
  columns: Record<string, ColumnType>;
  rows(signal: AbortSignal): AsyncIterable<object[]>;
}

/** Under the result's own prefix, so that it goes when the result does. */
export const derivedPrefix = (resultPrefix: string): string => `${resultPrefix}/derived`;

export function derivedKey(resultPrefix: string, name: string, inputs: unknown): string {
  return `${derivedPrefix(resultPrefix)}/${name}-${digestOf([VERSION, inputs]).slice(0, 32)}.parquet`;
}

export async function writeTable(
  { variants }: Pick<Services, 'variants'>,
  table: DerivedTable,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  const rowsPath = await variants.temporaryPath();
  async function* lines() {
    for await (const batch of table.rows(signal))
      yield batch.map((row) => `${JSON.stringify(row)}\n`).join('');
  }
  const shape = Object.entries(table.columns).map(([key, type]) => `${quoteText(key)}: '${SQL_TYPES[type]}'`);
  try {
    await pipeline(lines(), createWriteStream(rowsPath), { signal });
    const rows = `read_ndjson(${quotePath(rowsPath)}, columns = {${shape.join(', ')}}, hive_partitioning = false)`;
    await variants.use(
      (duckDb) => duckDb.run(`copy (from ${rows}) to ${quoteText(path)} (format parquet, compression zstd)`),
      signal,
    );
  } finally {
    await rm(rowsPath, { force: true });
  }
}

/** The local path of the table's Parquet file, which is made if storage lacks it. */
export async function ensureDerived(
  services: Pick<Services, 'storage' | 'variants'>,
  key: string,
  table: DerivedTable,
  signal: AbortSignal,
): Promise<string> {
  const { storage, variants } = services;
  if ((await storage.size(key)) === null) {
    const path = await variants.temporaryPath();
    try {
      await writeTable(services, table, path, signal);
      await storage.moveIn(key, path);
    } finally {
      await rm(path, { force: true });
    }
  }
  return storage.localPath(key);
}
