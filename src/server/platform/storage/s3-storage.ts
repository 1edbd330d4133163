import { createWriteStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { DeleteObjectCommand, GetObjectCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import pLimit from 'p-limit';
import type { HeldPart, UploadedPart } from '../../../core/contract/files.js';
import { notFound } from '../errors.js';
import { Bucket, type BucketSettings } from './bucket.js';
import { FileCache } from './file-cache.js';
import { S3Uploads, SMALLEST_PART_BYTES } from './s3-uploads.js';
import type { Storage, StorageUse, StoredObject, Upload } from './storage.js';

const DELETES_AT_ONCE = 8;

/** Storage in an S3 bucket, where a key is an object's name under the prefix. */
export class S3Storage implements Storage {
  readonly partChecksum = 'md5';
  readonly smallestPartBytes = SMALLEST_PART_BYTES;
  private readonly bucket: Bucket;
  private readonly uploads: S3Uploads;
  private readonly cache: FileCache;

  constructor(settings: BucketSettings, use: StorageUse) {
    this.bucket = new Bucket(settings, use);
    this.uploads = new S3Uploads(this.bucket);
    this.cache = new FileCache(use.cacheFolder, use.cacheBytes, (key, path) => this.download(key, path));
  }

  async moveIn(key: string, path: string): Promise<void> {
    await this.copyIn(key, path);
    await rm(path, { force: true });
  }

  copyIn(key: string, path: string): Promise<void> {
    return this.uploads.sendFile(key, path);
  }

  size(key: string): Promise<number | null> {
    return this.uploads.size(key);
  }

  async read(key: string, range?: { start: number; end: number }): Promise<Readable> {
    const { bucket } = this;
    const input = { ...bucket.object(key), Range: range && `bytes=${range.start}-${range.end}` };
    const { Body } = await bucket.call((options) => bucket.client.send(new GetObjectCommand(input), options));
    return Body as Readable;
  }

  localPath(key: string): Promise<string> {
    return this.cache.pathOf(key);
  }

  async *list(under?: string): AsyncGenerator<StoredObject> {
    const { bucket } = this;
    const { prefix, bucket: Bucket } = bucket.settings;
    const Prefix = under === undefined ? prefix : `${bucket.object(under).Key}/`;
    let ContinuationToken: string | undefined;
    do {
      const input = { Bucket, Prefix, ContinuationToken };
      const page = await bucket.call((options) =>
        bucket.client.send(new ListObjectsV2Command(input), options),
      );
      for (const { Key = '', Size = 0 } of page.Contents ?? [])
        if (!Key.endsWith('/')) yield { key: Key.slice(prefix.length), size: Size };
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  }

  async remove(keyOrPrefix: string): Promise<void> {
    const { bucket } = this;
    const keys: string[] = [];
    for await (const { key } of this.list(keyOrPrefix)) keys.push(key);
    await pLimit(DELETES_AT_ONCE).map(keys.length > 0 ? keys : [keyOrPrefix], async (key) => {
      await bucket.find((options) =>
        bucket.client.send(new DeleteObjectCommand(bucket.object(key)), options),
      );
      this.cache.forget(key);
    });
  }

  freeBytes(): Promise<null> {
    return Promise.resolve(null);
  }

  close(): void {
    this.cache.close();
    this.bucket.client.destroy();
  }

  async uploadOrigin(): Promise<string> {
    return new URL(await this.uploads.partUrl({ id: 'any', key: 'any' }, { number: 1 })).origin;
  }

  beginUpload(key: string): Promise<string> {
    return this.uploads.begin(key);
  }

  partUrl(upload: Upload, part: { number: number; md5?: string }): Promise<string> {
    return this.uploads.partUrl(upload, part);
  }

  receivePart(upload: Upload): Promise<UploadedPart> {
    return Promise.reject(notFound('server:upload.notFound', upload.id));
  }

  heldParts(upload: Upload): Promise<HeldPart[] | null> {
    return this.uploads.held(upload);
  }

  completeUpload(upload: Upload, parts: UploadedPart[]): Promise<void> {
    return this.uploads.complete(upload, parts);
  }

  abortUpload(upload: Upload): Promise<void> {
    return this.uploads.abort(upload);
  }

  /** A connection that drops is taken up where it broke off. */
  private download(key: string, path: string): Promise<void> {
    const { bucket } = this;
    const sizeOnDisk = () =>
      stat(path).then(
        ({ size }) => size,
        () => 0,
      );
    let wholeBytes: number | undefined;
    return bucket.call(async (options) => {
      const start = await sizeOnDisk();
      if (start === wholeBytes) return;
      const input = { ...bucket.object(key), Range: start > 0 ? `bytes=${start}-` : undefined };
      const { Body, ContentLength = 0 } = await bucket.client.send(new GetObjectCommand(input), options);
      wholeBytes ??= ContentLength;
      await pipeline(Body as Readable, createWriteStream(path, { flags: 'r+', start }));
      if ((await sizeOnDisk()) !== wholeBytes) throw Object.assign(new Error(), { name: 'IncompleteBody' });
    });
  }
}
