// The copies of the database that the server makes before a migration lose what the database itself has lost to a
// purge. They keep their own schema, so that the older version can still restore them.
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { VaryaError } from '../../../core/errors.js';
import { PURGED_NAME } from '../../laboratory/access/purged.js';
import { Archive, ArchiveWriter } from '../../platform/database/archive/archive.js';
import { contentsOf, dumpedTables, dumpTable } from '../../platform/database/archive/dump.js';
import type { Database } from '../../platform/database/open.js';
import type { AnyDatabase, Row } from '../../platform/database/snapshot.js';
import { TABLES_THAT_STAY } from './erase-rows.js';

const ROWS_AT_ONCE = 500;

/** What becomes of a copied row, given the same row as it is now. Undefined drops it. */
type Rule = (copied: Row, current: Row | undefined) => Row | undefined;

/** The copy's columns, or only these, with the values that they have now. */
const asNow = (copied: Row, current: Row, columns = Object.keys(copied)): Row => ({
  ...copied,
  ...Object.fromEntries(columns.flatMap((name) => (name in copied ? [[name, current[name] ?? null]] : []))),
});

const ifNameIsPurged =
  (column: string, columns?: string[]): Rule =>
  (copied, current) =>
    current?.[column] === PURGED_NAME ? asNow(copied, current, columns) : copied;

/** For a row that names stored files, which went with it. */
const unlessGone: Rule = (copied, current) => current && copied;

function rulesFor(purged: Set<unknown>, usedPhenotypes: Set<unknown>): Record<string, Rule> {
  return {
    samples: (copied, current) => (current && purged.has(copied.id) ? asNow(copied, current) : copied),
    projects: ifNameIsPurged('name', ['name', 'folded', 'deleted']),
    mutation_databases: ifNameIsPurged('name'),
    files: ifNameIsPurged('name'),
    validations: (copied) =>
      purged.has(copied.sample_id)
        ? { ...copied, sample_name: PURGED_NAME, folded: '', comment: '' }
        : copied,
    jobs: (copied, current) =>
      current?.payload === 'null'
        ? asNow(copied, current, ['payload', 'failure', 'interruption', 'status'])
        : copied,
    analyses: unlessGone,
    annotation_runs: unlessGone,
    attachments: unlessGone,
    exports: unlessGone,
    phenotypes: (copied, current) => (current || usedPhenotypes.has(copied.id) ? copied : undefined),
    audit_inputs: (copied, current) => current && asNow(copied, current),
    // An older schema has in `details` what is now kept apart.
    audit_events: (copied, current) =>
      current && current.details !== copied.details ? { ...copied, details: current.input ?? '{}' } : copied,
  };
}

async function currentRows(db: AnyDatabase, table: string, copied: Row[]): Promise<(Row | undefined)[]> {
  const key = table === 'audit_inputs' ? 'event_id' : 'id';
  const ids = copied.map((row) => row[key] ?? 0);
  const rows: Row[] = await db
    .selectFrom(table)
    .$if(table === 'audit_events', (events) => events.leftJoin('audit_inputs', 'event_id', 'id'))
    .selectAll()
    .where(key, 'in', ids)
    .execute();
  const byId = new Map(rows.map((row) => [row[key], row]));
  return ids.map((id) => byId.get(id));
}

async function* batchesOf(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  const batch: Row[] = [];
  for await (const row of rows) if (batch.push(row) === ROWS_AT_ONCE) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}

async function rewrite(db: AnyDatabase, archive: Archive, purged: Set<unknown>): Promise<void> {
  const contents = contentsOf(archive);
  const tables = dumpedTables(archive);
  const usedPhenotypes = new Set<unknown>();
  if (tables.includes('sample_phenotypes'))
    for await (const { sample_id, phenotype_id } of contents.rows('sample_phenotypes'))
      if (!purged.has(sample_id)) usedPhenotypes.add(phenotype_id);
  const rules = rulesFor(purged, usedPhenotypes);

  async function* kept(table: string): AsyncGenerator<Row[]> {
    const rule = rules[table];
    for await (const rows of batchesOf(contents.rows(table))) {
      if (rule) {
        const current = await currentRows(db, table, rows);
        yield rows.map((row, at) => rule(row, current[at])).filter((row) => row !== undefined);
      } else yield rows.filter((row) => Object.hasOwn(TABLES_THAT_STAY, table) || !purged.has(row.sample_id));
    }
  }
  const draft = `${archive.folder}.new`;
  await rm(draft, { recursive: true, force: true });
  const writer = await ArchiveWriter.create(draft);
  for (const table of tables) await dumpTable(writer, table, kept(table));
  const { files: _files, ...manifest } = archive.manifest;
  await writer.finish(manifest);
  await rm(archive.folder, { recursive: true });
  await rename(draft, archive.folder);
}

/** Call it when the database's own rows have been erased. */
export async function eraseFromBackups(db: Database, home: string, purgedIds: number[]): Promise<void> {
  const names = await readdir(join(home, 'backups')).catch(() => []);
  for (const name of names.filter((each) => each.startsWith('before-'))) {
    const folder = join(home, 'backups', name);
    const archive = await Archive.open(folder).catch((error: unknown) => {
      if (error instanceof VaryaError && error.key === 'backup:notOne') return null;
      throw error;
    });
    // One that was cut short cannot be restored. One with stored files is a person's own.
    if (!archive) {
      if (/^before-\d{4}-.*Z(\.new)?$/.test(name)) await rm(folder, { recursive: true, force: true });
    } else if (!archive.manifest.hasStorage) {
      await archive.requireIntact();
      await rewrite(db as unknown as AnyDatabase, archive, new Set(purgedIds));
    }
  }
}
