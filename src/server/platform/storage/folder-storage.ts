import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { copyFile, mkdir, open, readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { HeldPart, UploadedPart } from '../../../core/contract/files.js';
import { errorCode } from '../../../core/errors.js';
import { FolderUploads } from './folder-uploads.js';
import { checkedKey, type Storage, type StoredObject, type Upload } from './storage.js';

const READ_BYTES = 1 << 20;
const UPLOADS_FOLDER = 'unfinished';

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** Storage in a plain folder, where a key is a relative path. */
export class FolderStorage implements Storage {
  readonly partChecksum = 'sha256';
  readonly smallestPartBytes = 1;
  private readonly uploads: FolderUploads;

  constructor(private readonly root: string) {
    this.uploads = new FolderUploads(join(root, UPLOADS_FOLDER));
  }

  async moveIn(key: string, path: string): Promise<void> {
    const target = this.pathOf(key);
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    // The database will name this file, so it must be on the disk before that is.
    await flush(path);
    try {
      await rename(path, target);
    } catch (error) {
      if (errorCode(error) !== 'EXDEV') throw error;
      await this.copyIn(key, path);
      await rm(path);
    }
    await flush(dirname(target));
  }

  async copyIn(key: string, path: string): Promise<void> {
    const beside = `${this.pathOf(key)}.${randomUUID()}`;
    await mkdir(dirname(beside), { recursive: true, mode: 0o700 });
    try {
      await copyFile(path, beside);
      await this.moveIn(key, beside);
    } finally {
      await rm(beside, { force: true });
    }
  }

  async size(key: string): Promise<number | null> {
    return (await this.stat(key))?.size ?? null;
  }

  async read(key: string, range?: { start: number; end: number }): Promise<Readable> {
    const file = await open(this.pathOf(key));
    // A large buffer for each of a backup's many small files costs more than reading them.
    const highWaterMark = Math.min(READ_BYTES, (await file.stat()).size + 1);
    return file.createReadStream({ ...range, highWaterMark });
  }

  localPath(key: string): Promise<string> {
    return Promise.resolve(this.pathOf(key));
  }

  async *list(prefix?: string): AsyncGenerator<StoredObject> {
    const folder = prefix === undefined ? this.root : this.pathOf(prefix);
    const names = await readdir(folder).catch((error: unknown) => {
      if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return [];
      throw error;
    });
    for (const name of names) {
      const key = prefix === undefined ? name : `${prefix}/${name}`;
      if (key === UPLOADS_FOLDER || key === 'lost+found') continue;
      // Through a link too: a site may have moved a folder to another disk.
      const stats = await this.stat(key);
      if (stats?.isDirectory()) yield* this.list(key);
      else if (stats) yield { key, size: stats.size };
    }
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.root);
    return bavail * bsize;
  }

  close(): void {
    // Nothing stays open.
  }

  uploadOrigin(): Promise<null> {
    return Promise.resolve(null);
  }

  remove(keyOrPrefix: string): Promise<void> {
    return rm(this.pathOf(keyOrPrefix), { recursive: true, force: true });
  }

  beginUpload(): Promise<string> {
    return this.uploads.begin();
  }

  partUrl(_upload: Upload, _part: unknown, ownUrl: () => string): Promise<string> {
    return Promise.resolve(ownUrl());
  }

  receivePart(
    upload: Upload,
    part: number,
    body: Readable,
    sha256: string | undefined,
  ): Promise<UploadedPart> {
    return this.uploads.receive(upload, part, body, sha256);
  }

  heldParts(upload: Upload): Promise<HeldPart[] | null> {
    return this.uploads.held(upload);
  }

  completeUpload(upload: Upload, parts: UploadedPart[]): Promise<void> {
    return this.uploads.exclusively(upload, async () => {
      if ((await this.size(upload.key)) === null)
        await this.moveIn(upload.key, await this.uploads.verify(upload, parts));
      await this.uploads.discard(upload);
    });
  }

  abortUpload(upload: Upload): Promise<void> {
    return this.uploads.exclusively(upload, () => this.uploads.discard(upload));
  }

  private stat(key: string): Promise<Stats | null> {
    return stat(this.pathOf(key)).catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return null;
      throw error;
    });
  }

  private pathOf(key: string): string {
    return join(this.root, checkedKey(key));
  }
}
