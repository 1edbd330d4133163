import { randomUUID } from 'node:crypto';
import { copyFile, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import type { UploadedPart } from '../../core/contract/files.js';
import { errorCode } from '../../core/errors.js';
import { FolderUploads } from './folder-uploads.js';
import { partCount, type HeldPart, type Storage, type Upload } from './storage.js';

const READ_BYTES = 1 << 20;

async function flush(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

/** Storage in a plain folder, where a key is a relative path. */
export class FolderStorage implements Storage {
  private readonly uploads: FolderUploads;

  constructor(private readonly root: string) {
    this.uploads = new FolderUploads(join(root, 'unfinished'));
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
      const beside = `${target}.${randomUUID()}`;
      await copyFile(path, beside);
      await this.moveIn(key, beside);
      await rm(path);
    }
    await flush(dirname(target));
  }

  async size(key: string): Promise<number | null> {
    try {
      return (await stat(this.pathOf(key))).size;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return null;
      throw error;
    }
  }

  async read(key: string, range?: { start: number; end: number }): Promise<Readable> {
    return (await open(this.pathOf(key))).createReadStream({ ...range, highWaterMark: READ_BYTES });
  }

  localPath(key: string): Promise<string> {
    return Promise.resolve(this.pathOf(key));
  }

  remove(keyOrPrefix: string): Promise<void> {
    return rm(this.pathOf(keyOrPrefix), { recursive: true, force: true });
  }

  beginUpload(): Promise<string> {
    return this.uploads.begin();
  }

  partUrls(upload: Upload, ownUrl: (part: number) => string): Promise<string[]> {
    return Promise.resolve(Array.from({ length: partCount(upload) }, (_, index) => ownUrl(index + 1)));
  }

  receivePart(
    upload: Upload,
    part: number,
    body: Readable,
    sha256: string | undefined,
  ): Promise<UploadedPart> {
    return this.uploads.receive(upload, part, body, sha256);
  }

  heldParts(upload: Upload): Promise<HeldPart[]> {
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

  private pathOf(key: string): string {
    if (key.split('/').some((segment) => /^\.{0,2}$/.test(segment)))
      throw new Error(`Not a storage key: ${key}`);
    return join(this.root, key);
  }
}
