// A view of the database that lets its holder add to every transaction that changes something, just before the commit.
import {
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
} from 'kysely';
import type { Engine } from './migrate.js';
import type { Database } from './open.js';

/** A statement that changed at least one row. */
export interface Write {
  verb: 'insert' | 'update' | 'delete';
  table: string;
  /** What it returned. */
  rows: unknown[];
}

/** Runs inside the transaction, which fails if it does. The function that it returns is called once the commit has succeeded. */
export type BeforeCommit = (db: Database, writes: Write[]) => Promise<() => void>;

const WRITING =
  /^\s*(?:with\b[^]*?\)\s*)?(insert|update|delete)\s+(?:or \w+\s+)?(?:into\s+|from\s+)?"?(\w+)/i;
/** Setting a column to itself is how both engines lock a row. */
const LOCKING = /^update "\w+" set ("\w+") = \1 where /;

const DIALECTS = {
  sqlite: [SqliteAdapter, SqliteQueryCompiler, SqliteIntrospector],
  postgres: [PostgresAdapter, PostgresQueryCompiler, PostgresIntrospector],
} as const;

interface OpenTransaction {
  db: Database;
  writes: Write[];
  commit(): Promise<void>;
  rollBack(): Promise<void>;
}

/** It holds a real connection only for the length of a statement or a transaction. */
class WatchedConnection implements DatabaseConnection {
  private open: OpenTransaction | undefined;

  constructor(
    private readonly db: Database,
    private readonly beforeCommit: BeforeCommit,
  ) {}

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const [, verb, table] = WRITING.exec(query.sql) ?? [];
    if (!verb || !table || LOCKING.test(query.sql))
      return (this.open?.db ?? this.db).executeQuery(query as CompiledQuery<Row>);
    const { open } = this;
    if (!open) return this.writeAlone(query);
    const result = await open.db.executeQuery(query as CompiledQuery<Row>);
    if (result.rows.length > 0 || result.numAffectedRows)
      open.writes.push({ verb: verb.toLowerCase() as Write['verb'], table, rows: result.rows });
    return result;
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  begin(): Promise<void> {
    return new Promise((begun, failed) => {
      const ended: Promise<void> = this.db.transaction().execute(
        (db) =>
          new Promise<void>((succeed, fail) => {
            this.open = {
              db,
              writes: [],
              commit() {
                succeed();
                return ended;
              },
              rollBack() {
                fail(new Error('Rolled back'));
                return ended.catch(() => undefined);
              },
            };
            begun();
          }),
      );
      ended.catch(failed);
    });
  }

  async commit(): Promise<void> {
    const { open } = this;
    if (!open) return;
    const afterCommit = open.writes.length > 0 ? await this.beforeCommit(open.db, open.writes) : undefined;
    this.open = undefined;
    await open.commit();
    afterCommit?.();
  }

  async rollBack(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    await open?.rollBack();
  }

  private async writeAlone<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    await this.begin();
    try {
      const result = await this.executeQuery<Row>(query);
      await this.commit();
      return result;
    } finally {
      await this.rollBack();
    }
  }
}

const watchedOf = new WeakMap<Database, Database>();

/** For work that is no part of the holder's change. Not for use inside a transaction. */
export const unwatched = (db: Database): Database => watchedOf.get(db) ?? db;

/** A statement that writes outside a transaction gets one of its own. */
export function watchDatabase(db: Database, engine: Engine, beforeCommit: BeforeCommit): Database {
  const driver: Driver = {
    init: () => Promise.resolve(),
    acquireConnection: () => Promise.resolve(new WatchedConnection(db, beforeCommit)),
    beginTransaction: (connection: WatchedConnection) => connection.begin(),
    commitTransaction: (connection: WatchedConnection) => connection.commit(),
    rollbackTransaction: (connection: WatchedConnection) => connection.rollBack(),
    // Kysely sends no rollback for a transaction that the database has aborted by itself.
    releaseConnection: (connection: WatchedConnection) => connection.rollBack(),
    destroy: () => Promise.resolve(),
  };
  const [Adapter, Compiler, Introspector] = DIALECTS[engine];
  const view: Database = new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new Adapter(),
      createQueryCompiler: () => new Compiler(),
      createIntrospector: (inspected) => new Introspector(inspected),
    },
  });
  watchedOf.set(view, db);
  return view;
}
