import { join } from 'node:path';
import {
  CompiledQuery,
  Kysely,
  PostgresDialect,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type SqliteDatabase,
} from 'kysely';
import Sqlite from 'libsql';
import { errorCode } from '../../core/errors.js';
import type { Config } from '../config.js';
import { migrate } from './migrate.js';
import type { Tables } from './tables.js';

/** The database or a transaction on it. Inside a transaction use only that: the embedded one has one connection. */
export type Database = Kysely<Tables>;

/** A transaction that reads and then writes fails beside another writer unless it takes the write lock first. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

function embeddedDialect(home: string): Dialect {
  const sqlite = new Sqlite(join(home, 'varya.db'), { timeout: 10_000 });
  // FULL, because what the server has acknowledged must survive a power cut.
  sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
  const database: SqliteDatabase = {
    close() {
      try {
        // So that the one file is the whole database while no server runs.
        sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      } catch {
        // On a full disk the changes stay in the log beside it, where the next start finds them.
      }
      sqlite.close();
    },
    prepare(sql) {
      const statement = sqlite.prepare(sql);
      return {
        reader: statement.columns().length > 0,
        all: (parameters) => statement.all(parameters),
        run: (parameters) => statement.run(parameters),
        iterate: (parameters) => statement.iterate(parameters),
      };
    },
  };
  return Object.assign(new SqliteDialect({ database }), {
    createDriver: () => new ImmediateDriver({ database }),
  });
}

async function postgresDialect(connectionString: string): Promise<Dialect> {
  const { default: pg } = await import('pg');
  // Counts, sizes and sums come as text by default. All of ours fit a double exactly.
  const types = new pg.TypeOverrides();
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({ connectionString, types, max: 10, connectionTimeoutMillis: 30_000 });
  // A dropped connection is replaced, and a query that was on it fails by itself.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  return new PostgresDialect({ pool });
}

export async function openDatabase({ home, VARYA_DATABASE_URL: url }: Config): Promise<Database> {
  const db = new Kysely<Tables>({ dialect: url ? await postgresDialect(url) : embeddedDialect(home) });
  try {
    await migrate(db, url ? 'postgres' : 'sqlite');
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

export function isUniqueViolation(error: unknown): boolean {
  return /^(23505|SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY))$/.test(errorCode(error) ?? '');
}

/** Joins the transaction that is under way, or else makes one. */
export function atomically<Result>(db: Database, work: (db: Database) => Promise<Result>): Promise<Result> {
  return db.isTransaction ? work(db) : db.transaction().execute(work);
}
