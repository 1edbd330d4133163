import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import { errorCode, VaryaError } from '../../../core/errors.js';
import type { Config } from '../../platform/config.js';
import { Archive, ArchiveWriter, forEachFile } from '../../platform/database/archive/archive.js';
import { dumpDatabase } from '../../platform/database/archive/dump.js';
import { LargeMap } from '../../platform/database/archive/large-map.js';
import { isPassingFault } from '../../platform/errors.js';
import type { Storage } from '../../platform/storage/storage.js';
import { readInstallation, SETTLE_MS } from './installation.js';
import { differs, Inventory } from './inventory.js';
import { backUpReferences } from './references.js';

const MAX_ROUNDS = 10;

export interface BackupOptions {
  /** An earlier backup on the same disk, whose files are shared and not fetched again. */
  since?: string;
  references?: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, all: number): void | Promise<unknown>;
}

export interface BackupSummary {
  created: string;
  files: number;
  bytes: number;
  /** Keys that the database names and the storage lacks. */
  missing: string[];
  /** Keys that were copied as they are, and are not what was stored. */
  changed: string[];
  /** Left out: files that nothing names, and linked ones. */
  orphaned: number;
  links: number;
}

const nameOf = (key: string) => `storage/${key}`;

interface Copying extends BackupOptions {
  storage: Storage;
  archive: ArchiveWriter;
  earlier: Archive | undefined;
}

/** False if the file is gone. */
async function copyFile(
  { storage, archive, earlier, signal }: Copying,
  key: string,
  size?: number,
): Promise<boolean> {
  const name = nameOf(key);
  if (archive.written.has(name) || (earlier && (await archive.share(name, earlier, size, signal))))
    return true;
  try {
    await pRetry(async () => archive.write(name, await storage.read(key), signal), {
      retries: 3,
      signal,
      shouldRetry: ({ error }) => isPassingFault(error),
    });
    return true;
  } catch (error) {
    // Asked again, since the backup's own disk can be what has gone.
    if (errorCode(error) !== 'ENOENT' || (await storage.size(key)) !== null) throw error;
    await archive.remove(name);
    return false;
  }
}

async function copyFiles(
  copying: Copying,
  inventory: Inventory,
): Promise<{ missing: string[]; orphaned: number }> {
  const { storage, archive, signal } = copying;
  const keys = new LargeMap<true>();
  for (const key of inventory.requiredKeys()) keys.set(key, true);
  let orphaned = 0;
  let done = 0;
  for await (const { key } of storage.list()) {
    if (inventory.belongs(key)) keys.set(key, true);
    else if (inventory.isOrphan(key)) orphaned += 1;
  }
  const missing: string[] = [];
  await forEachFile(keys.keys(), async (key) => {
    signal?.throwIfAborted();
    const expected = inventory.expected(key);
    if (!(await copyFile(copying, key, expected?.size)) && expected) missing.push(key);
    await copying.onProgress?.(++done, keys.size);
  });
  // Copied for an earlier snapshot, and deleted since.
  for (const name of archive.written.keys())
    if (name.startsWith(nameOf('')) && !keys.has(name.slice(nameOf('').length))) await archive.remove(name);
  return { missing: missing.sort(), orphaned };
}

/**
 * Takes a snapshot of the database, then the files that it names. A stored file never changes, so only a deletion
 * can come between the two. Then a new snapshot is taken, and what that adds is copied; a file that two in a row
 * name and the storage lacks is truly missing. The server is never held up.
 */
export function backUp(config: Config, folder: string, options: BackupOptions = {}): Promise<BackupSummary> {
  return readInstallation(config, async ({ storage, snapshot }) => {
    const earlier = options.since === undefined ? undefined : await Archive.open(options.since);
    const archive = await ArchiveWriter.create(folder);
    if (options.references !== false) await backUpReferences(config.home, archive, earlier, options.signal);

    let missedBefore = new Set<string>();
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      const inventory = new Inventory();
      const facts = await snapshot((state) =>
        dumpDatabase(state, archive, (table, row) => inventory.add(table, row)),
      );
      const { missing, orphaned } = await copyFiles({ ...options, storage, archive, earlier }, inventory);
      if (missing.some((key) => !missedBefore.has(key))) {
        missedBefore = new Set(missing);
        await delay(SETTLE_MS, undefined, { signal: options.signal });
        continue;
      }
      await archive.finish({ ...facts, home: config.home, hasStorage: true });
      const changed: string[] = [];
      for (const key of inventory.requiredKeys())
        if (differs(inventory.expected(key), archive.written.get(nameOf(key)) ?? {})) changed.push(key);
      let bytes = 0;
      for (const [, { size }] of archive.written.entries()) bytes += size;
      return {
        created: facts.created,
        files: archive.written.size,
        bytes,
        missing,
        changed: changed.sort(),
        orphaned,
        links: inventory.links,
      };
    }
    throw new VaryaError('backup:neverSettled');
  });
}
