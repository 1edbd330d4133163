import { existsSync } from 'node:fs';
import { InputError } from '../../../core/errors.js';
import type { Config } from '../../platform/config.js';
import { requireKnown } from '../../platform/database/migrate.js';
import { connectDatabase, embeddedPath, engineOf } from '../../platform/database/open.js';
import { appliedMigrations, withSnapshot, type Snapshot } from '../../platform/database/snapshot.js';
import { openConfiguredStorage } from '../../platform/storage/open.js';
import type { Storage } from '../../platform/storage/storage.js';

/** A purge removes a file a moment before its row, and a report's files are stored a moment before theirs. */
export const SETTLE_MS = 1500;

export interface Installation {
  storage: Storage;
  snapshot<Result>(work: (snapshot: Snapshot) => Promise<Result>): Promise<Result>;
}

/** Reads a home's data beside its server, or with none running. It changes nothing, and migrates nothing. */
export async function readInstallation<Result>(
  config: Config,
  work: (installation: Installation) => Promise<Result>,
): Promise<Result> {
  const engine = engineOf(config);
  const noData = new InputError('backup:noData', { home: config.home });
  if (engine === 'sqlite' && !existsSync(embeddedPath(config.home))) throw noData;
  const db = await connectDatabase(config, { isGuest: true });
  const storage = await openConfiguredStorage(config, { isPatient: true });
  try {
    const migrations = await appliedMigrations(db, engine);
    if (migrations.length === 0) throw noData;
    requireKnown(migrations);
    return await work({ storage, snapshot: (read) => withSnapshot(db, engine, read) });
  } finally {
    storage.close();
    await db.destroy();
  }
}
