import type { Readable } from 'node:stream';
import type { UploadedPart } from '../../core/contract/files.js';

/** An unfinished multipart upload. Every part but the last has `chunkSize` bytes. */
export interface Upload {
  id: string;
  key: string;
  size: number;
  chunkSize: number;
}

export type HeldPart = UploadedPart & { ChecksumSHA256: string };

export const partCount = ({ size, chunkSize }: Upload): number => Math.ceil(size / chunkSize);

/** Where files are kept, by keys such as `results/<job>/<attempt>/reads.bam`. The server makes every key. */
export interface Storage {
  /** Takes a local file in. It is gone from its old place afterwards. */
  moveIn(key: string, path: string): Promise<void>;
  /** Null when there is no such file. */
  size(key: string): Promise<number | null>;
  /** `end` is inclusive. */
  read(key: string, range?: { start: number; end: number }): Promise<Readable>;
  /** A path at which a program on this machine can read the file. */
  localPath(key: string): Promise<string>;
  /** Removes a file, or all files under a prefix. */
  remove(keyOrPrefix: string): Promise<void>;

  /** Returns the upload's id. */
  beginUpload(key: string): Promise<string>;
  /** `ownUrl` signs a URL on this server, for a storage that takes its parts there. */
  partUrls(upload: Upload, ownUrl: (part: number) => string): Promise<string[]>;
  receivePart(
    upload: Upload,
    part: number,
    body: Readable,
    sha256: string | undefined,
  ): Promise<UploadedPart>;
  heldParts(upload: Upload): Promise<HeldPart[]>;
  /** Safe to repeat after it has succeeded. */
  completeUpload(upload: Upload, parts: UploadedPart[]): Promise<void>;
  abortUpload(upload: Upload): Promise<void>;
}
