import type { Readable } from 'node:stream';
import type { HeldPart, PartChecksum, UploadedPart } from '../../../core/contract/files.js';
import { InputError } from '../../../core/errors.js';

/** An unfinished multipart upload. Every part but the last has `chunkSize` bytes. */
export interface Upload {
  id: string;
  key: string;
  size: number;
  chunkSize: number;
}

export interface StoredObject {
  key: string;
  size: number;
}

/** How one process uses a remote storage. A folder needs none of it. */
export interface StorageUse {
  /** Where `localPath` keeps its copies. */
  cacheFolder: string;
  cacheBytes: number;
  /** Wait minutes for a storage that does not answer, as hours of analysis should and a request should not. */
  isPatient: boolean;
  signal?: AbortSignal;
}

/** S3's limit, kept for a folder too so that clients meet one behaviour. */
const MAX_PARTS = 10_000;

export const PART_URL_LIFETIME_MS = 6 * 3_600_000;

export const partCount = ({ size, chunkSize }: Upload): number => Math.ceil(size / chunkSize);

/** Parts are numbered from 1. */
export const partBytes = ({ size, chunkSize }: Upload, part: number): number =>
  Math.min(chunkSize, size - (part - 1) * chunkSize);

export function requirePart(upload: Upload, part: number): void {
  if (part > partCount(upload)) throw new InputError('server:upload.noSuchPart', { part });
}

export function chunkSizeFor(size: number, preferredBytes: number, smallestBytes: number): number {
  return Math.min(Math.max(preferredBytes, smallestBytes, Math.ceil(size / MAX_PARTS)), size);
}

/** An empty key or `..` would name more than one file, or one outside the storage. */
export function checkedKey(key: string): string {
  if (key.split('/').some((segment) => /^\.{0,2}$/.test(segment)))
    throw new Error(`Not a storage key: ${key}`);
  return key;
}

/** Where files are kept, by keys such as `results/<job>/<attempt>/reads.bam`. The server makes every key. */
export interface Storage {
  /** Takes a local file in. It is gone from its old place afterwards. */
  moveIn(key: string, path: string): Promise<void>;
  copyIn(key: string, path: string): Promise<void>;
  /** Null when there is no such file. */
  size(key: string): Promise<number | null>;
  /** `end` is inclusive. A file that is not there is an error with the code ENOENT. */
  read(key: string, range?: { start: number; end: number }): Promise<Readable>;
  /**
   * A path at which a program on this machine can read the file. From a bucket it is a copy of the whole file,
   * which lasts for some minutes: take a piece of a large one by `read`.
   */
  localPath(key: string): Promise<string>;
  /** Every file, or those under a prefix, in no order. */
  list(prefix?: string): AsyncIterable<StoredObject>;
  /** Removes a file, or all files under a prefix. */
  remove(keyOrPrefix: string): Promise<void>;
  /** Null where the storage tells no limit. */
  freeBytes(): Promise<number | null>;
  close(): void;

  /** What a part is checked by on its way in. */
  readonly partChecksum: PartChecksum;
  readonly smallestPartBytes: number;
  /** Where clients send parts, if not to this server. */
  uploadOrigin(): Promise<string | null>;
  /** Returns the upload's id. */
  beginUpload(key: string): Promise<string>;
  /** `ownUrl` signs a URL on this server, for a storage that takes its parts there. With `md5`, a bucket takes no other bytes. */
  partUrl(upload: Upload, part: { number: number; md5?: string }, ownUrl: () => string): Promise<string>;
  receivePart(
    upload: Upload,
    part: number,
    body: Readable,
    sha256: string | undefined,
  ): Promise<UploadedPart>;
  /** Null if the storage no longer knows the upload. */
  heldParts(upload: Upload): Promise<HeldPart[] | null>;
  /** Safe to repeat after it has succeeded. */
  completeUpload(upload: Upload, parts: UploadedPart[]): Promise<void>;
  abortUpload(upload: Upload): Promise<void>;
}
