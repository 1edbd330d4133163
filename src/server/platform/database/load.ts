// Fills an empty database of either engine with the rows of a snapshot.
import { sql } from 'kysely';
import { applyMigrations, type Engine } from './migrate.js';
import { tableNames, type AnyDatabase, type Row } from './snapshot.js';

/** Under both engines' limits on one statement's values. */
const VALUES_AT_ONCE = 20_000;

export interface Contents {
  migrations: string[];
  lastIds: Record<string, number>;
  rows(table: string): AsyncIterable<Row>;
}

/** Tables refer to each other in circles, so no order suits. Returns the function that has them checked again. */
async function suspendForeignKeys(db: AnyDatabase, engine: Engine): Promise<() => Promise<void>> {
  if (engine === 'sqlite') {
    // They are checked at the commit.
    await sql`pragma defer_foreign_keys = on`.execute(db);
    return () => Promise.resolve();
  }
  const { rows: keys } = await sql<{ owner: string; name: string; definition: string }>`
    select relname as owner, conname as name, pg_get_constraintdef(pg_constraint.oid) as definition
    from pg_constraint join pg_class on pg_class.oid = conrelid
    where contype = 'f' and connamespace = current_schema()::regnamespace`.execute(db);
  for (const { owner, name } of keys)
    await sql`alter table ${sql.table(owner)} drop constraint ${sql.id(name)}`.execute(db);
  return async () => {
    for (const { owner, name, definition } of keys)
      await sql`alter table ${sql.table(owner)} add constraint ${sql.id(name)} ${sql.raw(definition)}`.execute(
        db,
      );
  };
}

async function insertAll(db: AnyDatabase, table: string, rows: AsyncIterable<Row>): Promise<void> {
  // A migration may have put rows there, which the snapshot has too.
  if (await db.selectFrom(table).selectAll().limit(1).executeTakeFirst())
    await db.deleteFrom(table).execute();
  const batch: Row[] = [];
  const flush = async () => {
    if (batch.length > 0) await db.insertInto(table).values(batch.splice(0)).execute();
  };
  for await (const row of rows)
    if (batch.push(row) * Object.keys(row).length >= VALUES_AT_ONCE) await flush();
  await flush();
}

/** An id is never given twice: the audit trail still speaks of deleted rows by theirs. */
async function setLastId(db: AnyDatabase, engine: Engine, table: string, lastId: number): Promise<void> {
  if (engine === 'postgres')
    return void (await sql`select setval(pg_get_serial_sequence(quote_ident(${table}), 'id'), ${lastId})`.execute(
      db,
    ));
  await sql`delete from sqlite_sequence where name = ${table}`.execute(db);
  await sql`insert into sqlite_sequence (name, seq) values (${table}, cast(${lastId} as integer))`.execute(
    db,
  );
}

/** Call it in a transaction. The schema is the snapshot's own; a server migrates it further when it starts. */
export async function loadContents(db: AnyDatabase, engine: Engine, contents: Contents): Promise<void> {
  await applyMigrations(db, engine, contents.migrations);
  const checkForeignKeys = await suspendForeignKeys(db, engine);
  for (const table of await tableNames(db, engine))
    if (table !== 'migrations') await insertAll(db, table, contents.rows(table));
  for (const [table, lastId] of Object.entries(contents.lastIds)) await setLastId(db, engine, table, lastId);
  await checkForeignKeys();
}
