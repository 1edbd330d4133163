import { join } from 'node:path';
import type { Engine } from '../migrate.js';
import { withSnapshot, type AnyDatabase } from '../snapshot.js';
import { ArchiveWriter } from './archive.js';
import { dumpDatabase } from './dump.js';

/** Only the database, since a migration touches no stored file. If this fails, nothing is migrated. */
export async function backUpBeforeMigration(
  db: AnyDatabase,
  engine: Engine,
  home: string,
  migration: string,
): Promise<void> {
  const moment = new Date().toISOString().replaceAll(':', '');
  const archive = await ArchiveWriter.create(join(home, 'backups', `before-${migration}-${moment}`));
  const facts = await withSnapshot(db, engine, (snapshot) => dumpDatabase(snapshot, archive));
  await archive.finish({ ...facts, home, hasStorage: false });
}
