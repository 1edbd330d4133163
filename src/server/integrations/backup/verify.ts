import { createHash } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode } from '../../../core/errors.js';
import type { Config } from '../../platform/config.js';
import { forEachFile } from '../../platform/database/archive/archive.js';
import { LargeMap } from '../../platform/database/archive/large-map.js';
import type { Storage } from '../../platform/storage/storage.js';
import { readInstallation, SETTLE_MS } from './installation.js';
import { differs, Inventory } from './inventory.js';

export interface VerifyOptions {
  /** Compare only sizes, and read no file. */
  quick?: boolean;
  signal?: AbortSignal;
  onProgress?(done: number, all: number): void;
}

export interface Findings {
  /** The files that the database names. */
  files: number;
  /** Those of them whose content was compared with a recorded checksum. */
  compared: number;
  /** Files that stay where their owners keep them, and are not looked at. */
  links: number;
  missing: string[];
  changed: string[];
  orphaned: string[];
}

/** Null if it is gone. */
async function checksumOf(storage: Storage, key: string, signal?: AbortSignal): Promise<string | null> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of await storage.read(key)) {
      signal?.throwIfAborted();
      hash.update(chunk as Buffer);
    }
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
  return hash.digest('hex');
}

async function compare(storage: Storage, inventory: Inventory, options: VerifyOptions): Promise<Findings> {
  const found: Findings = {
    files: inventory.requiredCount,
    compared: 0,
    links: inventory.links,
    missing: [],
    changed: [],
    orphaned: [],
  };
  const sizes = new LargeMap<number>();
  for await (const { key, size } of storage.list()) {
    if (inventory.isOrphan(key)) found.orphaned.push(key);
    else sizes.set(key, size);
  }
  let done = 0;
  await forEachFile(inventory.requiredKeys(), async (key) => {
    options.signal?.throwIfAborted();
    const expected = inventory.expected(key);
    const size = sizes.get(key);
    const mustRead = !options.quick && size !== undefined && expected?.sha256;
    const sha256 = mustRead ? await checksumOf(storage, key, options.signal) : undefined;
    if (sha256) found.compared += 1;
    if (size === undefined || sha256 === null) found.missing.push(key);
    else if (differs(expected, { size, sha256 })) found.changed.push(key);
    options.onProgress?.(++done, found.files);
  });
  return found;
}

/** Compares the storage with the database. A server may be running, so a finding counts only if it is still true afterwards. */
export function verify(config: Config, options: VerifyOptions = {}): Promise<Findings> {
  return readInstallation(config, async ({ storage, snapshot }) => {
    const found = await compare(storage, await snapshot(Inventory.of), options);
    found.changed.sort();
    if (found.missing.length + found.orphaned.length === 0) return found;

    await delay(SETTLE_MS, undefined, { signal: options.signal });
    const later = await snapshot(Inventory.of);
    const orphaned: string[] = [];
    for (const key of found.orphaned.sort())
      if (later.isOrphan(key) && (await storage.size(key)) !== null) orphaned.push(key);
    return { ...found, orphaned, missing: found.missing.filter((key) => later.expected(key)).sort() };
  });
}
