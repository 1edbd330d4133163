// Reads a whole database as it was at one moment, whatever tables it has, and holds up no writer.
import { sql, type Kysely } from 'kysely';
import type { Engine } from './migrate.js';

export type Row = Record<string, string | number | null>;
/** A database whose tables are learnt from it, and not from the code. */
export type AnyDatabase = Kysely<Record<string, Row>>;

const BATCH_ROWS = 500;

export async function tableNames(db: AnyDatabase, engine: Engine): Promise<string[]> {
  const query =
    engine === 'sqlite'
      ? sql<{ name: string }>`select name from sqlite_master where type = 'table' and name not like 'sqlite%'`
      : sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`;
  return (await query.execute(db)).rows.map(({ name }) => name).sort();
}

/** Empty for a database that Varya has never opened. */
export async function appliedMigrations(db: AnyDatabase, engine: Engine): Promise<string[]> {
  if (!(await tableNames(db, engine)).includes('migrations')) return [];
  return (await sql<{ name: string }>`select name from migrations order by name`.execute(db)).rows.map(
    ({ name }) => name,
  );
}

export class Snapshot {
  constructor(
    private readonly db: AnyDatabase,
    private readonly engine: Engine,
  ) {}

  async tables(): Promise<string[]> {
    return (await tableNames(this.db, this.engine)).filter((name) => name !== 'migrations');
  }

  migrations(): Promise<string[]> {
    return appliedMigrations(this.db, this.engine);
  }

  /** The highest id that each table has ever given, which may be a deleted row's. */
  async lastIds(): Promise<Record<string, number>> {
    type Counter = { name: string; seq: number | null };
    const query =
      this.engine === 'sqlite'
        ? sql<Counter>`select name, seq from sqlite_sequence`
        : sql<Counter>`
            select table_name as name, pg_sequence_last_value(pg_get_serial_sequence(quote_ident(table_name), column_name)) as seq
            from information_schema.columns where table_schema = current_schema() and is_identity = 'YES'`;
    const { rows } = await query.execute(this.db);
    return Object.fromEntries(rows.flatMap(({ name, seq }) => (seq ? [[name, seq]] : [])));
  }

  batches(table: string): AsyncGenerator<Row[]> {
    return this.engine === 'sqlite' ? this.byRowId(table) : this.byCursor(table);
  }

  private async *byRowId(table: string): AsyncGenerator<Row[]> {
    for (let after = -1; ;) {
      const { rows } = await sql<Row>`
        select rowid as row_place, * from ${sql.table(table)} where rowid > ${after} order by rowid limit ${sql.lit(BATCH_ROWS)}`.execute(
        this.db,
      );
      if (rows.length === 0) return;
      after = Number(rows.at(-1)?.row_place);
      yield rows.map(({ row_place: _place, ...row }) => row);
    }
  }

  private async *byCursor(table: string): AsyncGenerator<Row[]> {
    await sql`declare all_rows no scroll cursor for select * from ${sql.table(table)}`.execute(this.db);
    for (;;) {
      const { rows } = await sql<Row>`fetch ${sql.lit(BATCH_ROWS)} from all_rows`.execute(this.db);
      if (rows.length === 0) break;
      yield rows;
    }
    await sql`close all_rows`.execute(this.db);
  }
}

export function withSnapshot<Result>(
  db: AnyDatabase,
  engine: Engine,
  work: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  return db.connection().execute(async (connection) => {
    // By hand, since the embedded driver's own transactions take the write lock.
    await sql
      .raw(engine === 'sqlite' ? 'begin' : 'begin isolation level repeatable read read only')
      .execute(connection);
    try {
      return await work(new Snapshot(connection, engine));
    } finally {
      await sql`rollback`.execute(connection).catch(() => undefined);
    }
  });
}
