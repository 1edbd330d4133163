import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemClock, type Clock } from '../../../core/sdk/clock.js';
import { checkedKey } from './storage.js';

/** A path is handed out with no word of when it is done with, so a file stays at least this long after a use. */
const IN_USE_MS = 5 * 60_000;
/** Another server may have purged the original, and its copy here must not outlive it by much. */
const UNUSED_MS = 86_400_000;

interface Entry {
  ready: Promise<void>;
  /** Undefined while it is being fetched. */
  bytes?: number;
  usedMs: number;
}

/** Local copies of stored files, which never change. Past the bound, those used longest ago go first. */
export class FileCache {
  /** In the order of their last use. */
  private readonly entries = new Map<string, Entry>();
  private emptied: Promise<void> | undefined;
  private stopTimer = (): void => undefined;

  constructor(
    private readonly folder: string,
    private readonly limitBytes: number,
    /** Fills the empty file at `path`. */
    private readonly fetch: (key: string, path: string) => Promise<void>,
    private readonly clock: Clock = systemClock,
  ) {}

  async pathOf(key: string): Promise<string> {
    const path = join(this.folder, checkedKey(key));
    const entry: Entry = this.entries.get(key) ?? {
      usedMs: 0,
      ready: this.fill(key, path).then(
        (bytes) => void (entry.bytes = bytes),
        (error: unknown) => {
          this.entries.delete(key);
          throw error;
        },
      ),
    };
    this.entries.delete(key);
    this.entries.set(key, entry);
    await entry.ready;
    entry.usedMs = this.clock.now();
    this.trim();
    return path;
  }

  /** Removes at once, so that the removal cannot overtake the next fetch of the same key. */
  forget(key: string): void {
    if (this.entries.get(key)?.bytes === undefined) return;
    this.entries.delete(key);
    rmSync(join(this.folder, key), { force: true });
  }

  close(): void {
    this.stopTimer();
  }

  private async fill(key: string, path: string): Promise<number> {
    // What an earlier process left is not counted, so it is not kept.
    await (this.emptied ??= rm(this.folder, { recursive: true, force: true }));
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${randomUUID()}`;
    try {
      await writeFile(draft, '');
      await this.fetch(key, draft);
      await rename(draft, path);
      return (await stat(path)).size;
    } finally {
      await rm(draft, { force: true });
    }
  }

  private trim(): void {
    this.stopTimer();
    if (this.limitBytes === Infinity) return;
    let total = [...this.entries.values()].reduce((sum, { bytes = 0 }) => sum + bytes, 0);
    for (const [key, { bytes, usedMs }] of this.entries) {
      const idleMs = this.clock.now() - usedMs;
      if (bytes === undefined || usedMs === 0 || idleMs < (total > this.limitBytes ? IN_USE_MS : UNUSED_MS))
        continue;
      this.forget(key);
      total -= bytes;
    }
    if (this.entries.size > 0) this.stopTimer = this.clock.after(IN_USE_MS, () => this.trim());
  }
}
