import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import type { ColumnType } from '../../../core/variants/columns.js';
import type { Config } from '../../platform/config.js';
import { Background } from './background.js';
import { openDuckDb, quoteName, SQL_TYPES } from './duckdb.js';
import { QuerySlots } from './slots.js';

declare module '../../platform/services.js' {
  interface Services {
    variants: VariantEngine;
  }
}

const typeOf = (value: string | number | boolean) =>
  ({ string: 'VARCHAR', number: 'DOUBLE', boolean: 'BOOLEAN' })[typeof value as 'string'];

/** Gathers a statement's values, so that nothing a person typed is ever part of its text. */
export class Parameters {
  readonly values: DuckDBValue[] = [];

  add(value: string | number | boolean): string {
    // As text, since the binding would guess an integer type for a large whole number and overflow it.
    return `$${this.values.push(String(value))}::${typeOf(value)}`;
  }
}

/**
 * The same, but each value stands in the statement as hexadecimal digits. DuckDB plans a statement with bound values
 * twice, which is a third of the time that a page of variants takes.
 */
export class EncodedParameters extends Parameters {
  override add(value: string | number | boolean): string {
    return `decode(unhex('${Buffer.from(String(value)).toString('hex')}'))::${typeOf(value)}`;
  }
}

const boundValues = (parameters?: Parameters) => (parameters?.values.length ? parameters.values : undefined);

/** One connection to DuckDB, with its temporary tables. */
export class DuckDbSession {
  constructor(private readonly connection: DuckDBConnection) {}

  async run(sql: string, parameters?: Parameters): Promise<void> {
    await this.connection.run(sql, boundValues(parameters));
  }

  /** Through JSON, which gives numbers for big integers and parsed values for JSON columns. */
  async rows<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    const reader = await this.connection.runAndReadAll(
      `select to_json(found) from (${sql}) found`,
      boundValues(parameters),
    );
    return reader.getRows().map(([json]) => JSON.parse(json as string) as Row);
  }

  /** Brings facts that live in SQL to where they can be joined before filtering, sorting and paging. A text is their JSON. */
  async addTable(name: string, columns: Record<string, ColumnType>, rows: object[] | string): Promise<void> {
    const shape = [
      Object.fromEntries(Object.entries(columns).map(([column, type]) => [column, SQL_TYPES[type]])),
    ];
    await this.connection.run(
      `create temp table ${quoteName(name)} as select unnest(from_json($1, '${JSON.stringify(shape)}'), recursive := true)`,
      [typeof rows === 'string' ? rows : JSON.stringify(rows)],
    );
  }
}

interface Shared {
  background: Background;
  slots: QuerySlots;
  instance?: Promise<DuckDBInstance>;
}

/** Queries Parquet files where they lie, within bounds of memory and concurrency. */
export class VariantEngine {
  readonly background: Background;

  constructor(
    private readonly config: Config,
    private readonly shared: Shared = { background: new Background(), slots: new QuerySlots() },
    /** Null for the server's own work. */
    private readonly userId: number | null = null,
  ) {
    this.background = shared.background;
  }

  /** The same engine, with its queries counted against one user's share of the slots. */
  forUser(userId: number): VariantEngine {
    return new VariantEngine(this.config, this.shared, userId);
  }

  /** A signal that aborts interrupts the query that is running. */
  use<Result>(work: (duckDb: DuckDbSession) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return this.shared.slots.run(this.userId, async () => {
      signal?.throwIfAborted();
      const connection = await (await (this.shared.instance ??= this.open())).connect();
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
    (await this.shared.instance)?.closeSync();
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
