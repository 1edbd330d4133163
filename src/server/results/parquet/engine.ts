import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import pLimit from 'p-limit';
import type { ColumnType } from '../../../core/variants/columns.js';
import type { Config } from '../../platform/config.js';
import { Background } from './background.js';
import { openDuckDb, quoteName, SQL_TYPES } from './duckdb.js';

declare module '../../platform/services.js' {
  interface Services {
    variants: VariantEngine;
  }
}

/** Each query holds one of libuv's four threads, and file access needs the others. */
const QUERIES_AT_ONCE = 2;

/** Gathers a statement's values, so that nothing a person typed is ever part of its text. */
export class Parameters {
  readonly values: DuckDBValue[] = [];

  add(value: string | number | boolean): string {
    const type = { string: 'VARCHAR', number: 'DOUBLE', boolean: 'BOOLEAN' }[typeof value as 'string'];
    // As text, since the binding would guess an integer type for a large whole number and overflow it.
    return `$${this.values.push(String(value))}::${type}`;
  }
}

/** One connection to DuckDB, with its temporary tables. */
export class DuckDbSession {
  constructor(private readonly connection: DuckDBConnection) {}

  async run(sql: string, parameters?: Parameters): Promise<void> {
    await this.connection.run(sql, parameters?.values);
  }

  /** Through JSON, which gives numbers for big integers and parsed values for JSON columns. */
  async rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    const reader = await this.connection.runAndReadAll(
      `select to_json(found) from (${sql}) found`,
      parameters?.values,
    );
    return reader.getRows().map(([json]) => JSON.parse(json as string) as Row);
  }

  /** Brings facts that live in SQL to where they can be joined before filtering, sorting and paging. */
  async addTable(name: string, columns: Record<string, ColumnType>, rows: object[]): Promise<void> {
    const shape = [
      Object.fromEntries(Object.entries(columns).map(([column, type]) => [column, SQL_TYPES[type]])),
    ];
    await this.connection.run(
      `create temp table ${quoteName(name)} as select unnest(from_json($1, '${JSON.stringify(shape)}'), recursive := true)`,
      [JSON.stringify(rows)],
    );
  }
}

/** Queries Parquet files where they lie, within bounds of memory and concurrency. */
export class VariantEngine {
  readonly background = new Background();
  private instance: Promise<DuckDBInstance> | undefined;
  private readonly turns = pLimit(QUERIES_AT_ONCE);

  constructor(private readonly config: Config) {}

  /** A signal that aborts interrupts the query that is running. */
  use<Result>(work: (duckDb: DuckDbSession) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.turns(async () => {
      signal?.throwIfAborted();
      const connection = await (await (this.instance ??= this.open())).connect();
      const interrupt = () => connection.interrupt();
      signal?.addEventListener('abort', interrupt);
      try {
        return await work(new DuckDbSession(connection));
      } finally {
        signal?.removeEventListener('abort', interrupt);
        connection.closeSync();
      }
    });
  }

  /** A path for a file that a query writes. Whoever asks for it removes it. */
  async temporaryPath(): Promise<string> {
    await mkdir(join(this.config.home, 'tmp'), { recursive: true });
    return join(this.config.home, 'tmp', randomUUID());
  }

  async close(): Promise<void> {
    await this.background.stop();
    (await this.instance)?.closeSync();
  }

  private async open(): Promise<DuckDBInstance> {
    const { VARYA_QUERY_MEMORY_MB: memoryMb, VARYA_CORES: threads } = this.config;
    const instance = await openDuckDb({ memoryMb, threads, spillFolder: await this.temporaryPath() });
    const connection = await instance.connect();
    // A genome's footer takes longer to parse than most queries take to run, and stored files never change.
    await connection.run('set global parquet_metadata_cache = true');
    connection.closeSync();
    return instance;
  }
}
