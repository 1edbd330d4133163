import { mkdir } from 'node:fs/promises';
import { InputError } from '../../../core/errors.js';
import type { Config } from '../../platform/config.js';
import { Archive, forEachFile } from '../../platform/database/archive/archive.js';
import { contentsOf } from '../../platform/database/archive/dump.js';
import { runChange } from '../../platform/database/change.js';
import { loadContents } from '../../platform/database/load.js';
import { requireKnown, type Engine } from '../../platform/database/migrate.js';
import { connectDatabase, engineOf, type Database } from '../../platform/database/open.js';
import { tableNames, type AnyDatabase } from '../../platform/database/snapshot.js';
import { lockHome } from '../../platform/home/lock.js';
import { MARKERS_PREFIX } from '../../platform/home/storage-marker.js';
import { LEASED } from '../../platform/jobs/queue.js';
import { openConfiguredStorage } from '../../platform/storage/open.js';
import { liftKeptDays } from '../disk/setting.js';
import { restoreReferences } from './references.js';

export interface RestoreOptions {
  /** Go on into a storage that a database has used. Two databases must never share one. */
  mayReuseStorage?: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, all: number): void;
}

export interface RestoreSummary {
  created: string;
  files: number;
  pausedWebhooks: number;
  /** The days for which the backup's laboratory kept reads. The restored one keeps them for ever. */
  liftedKeptDays: number | null;
}

/** Checks every checksum, and that this version can read it. */
export async function checkBackup(folder: string, signal?: AbortSignal): Promise<Archive> {
  const archive = await Archive.open(folder);
  requireKnown(archive.manifest.migrations);
  await archive.requireIntact(signal);
  return archive;
}

async function restoreStorage(config: Config, archive: Archive, options: RestoreOptions): Promise<void> {
  const storage = await openConfiguredStorage(config, { isPatient: true });
  try {
    const marker = await storage.list(MARKERS_PREFIX)[Symbol.asyncIterator]().next();
    if (!marker.done && !options.mayReuseStorage) throw new InputError('backup:storageInUse');
    let all = 0;
    for (const _ of archive.namesIn('storage')) all += 1;
    let done = 0;
    const restore = async (key: string) => {
      options.signal?.throwIfAborted();
      await storage.copyIn(key, archive.pathOf(`storage/${key}`));
      options.onProgress?.(++done, all);
    };
    // The marker last, so that a restore that was cut short can simply be run again.
    const markers: string[] = [];
    await forEachFile(archive.namesIn('storage'), async (key) => {
      if (key.startsWith(`${MARKERS_PREFIX}/`)) markers.push(key);
      else await restore(key);
    });
    await restoreReferences(archive, config.home);
    for (const key of markers) await restore(key);
  } finally {
    storage.close();
  }
}

/** What was under way belongs to servers that know nothing of this copy. Those jobs start again. */
async function requeueRunningJobs(db: AnyDatabase): Promise<void> {
  await db
    .updateTable('jobs')
    .set({ status: 'awaiting_running', stage: null, lease_owner: null, lease_until: null })
    .where('status', 'in', LEASED)
    .execute();
}

/** A copy that is restored for a trial must not tell the laboratory's systems anything. An older backup has no webhooks. */
async function pauseWebhooks(db: AnyDatabase, engine: Engine): Promise<number> {
  if (!(await tableNames(db, engine)).includes('webhooks')) return 0;
  const pausing = db.updateTable('webhooks').set({ paused_by: 'restore' }).where('paused_by', 'is', null);
  return (await pausing.returning('id').execute()).length;
}

/** A backup may be restored for the very reads that have since expired, and the first start would remove them again. */
async function liftRetention(db: AnyDatabase, engine: Engine): Promise<number | null> {
  return (await tableNames(db, engine)).includes('settings') ? liftKeptDays(db as Database) : null;
}

/** Into the empty database and the storage that the settings name. The database comes last, whole or not at all. */
export async function restore(
  config: Config,
  folder: string,
  options: RestoreOptions = {},
): Promise<RestoreSummary> {
  const archive = await checkBackup(folder, options.signal);
  const { hasStorage, created, files } = archive.manifest;
  const engine = engineOf(config);
  await mkdir(config.home, { recursive: true, mode: 0o700 });
  const unlock = lockHome(config.home);
  let db: AnyDatabase | undefined;
  try {
    db = await connectDatabase(config);
    if ((await tableNames(db, engine)).length > 0) throw new InputError('backup:databaseInUse');
    if (hasStorage) await restoreStorage(config, archive, options);
    const suspended = await runChange({ db }, async ({ db: trx }) => {
      await loadContents(trx, engine, contentsOf(archive));
      await requeueRunningJobs(trx);
      return {
        pausedWebhooks: await pauseWebhooks(trx, engine),
        liftedKeptDays: await liftRetention(trx, engine),
      };
    });
    return { created, files, ...suspended };
  } finally {
    await db?.destroy();
    unlock();
  }
}
