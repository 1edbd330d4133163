import { chunksOf, type Bytes } from '../transport.js';

/** Checksums are in base64. */
export interface Part {
  bytes: Bytes;
  sha256: string;
  /** For a bucket. A source that has no quicker way than JavaScript leaves it out. */
  md5?(): Promise<string>;
  /** The server has the part, and its memory may be used for another. */
  release?(): void;
}

/** A file to upload, read a part at a time. */
export interface UploadSource {
  readonly name: string;
  readonly size: number;
  /** Equal only for the same, unchanged file. The server finds an interrupted upload by it. */
  fingerprint(): Promise<string>;
  /** Bytes `start` up to but not including `end`. */
  part(start: number, end: number): Promise<Part>;
}

/** Enough for a gzip header and the first read names, which hold the instrument, run and lane. */
const FINGERPRINT_BYTES = 65_536;

const toBase64 = (digest: Uint8Array) => btoa(String.fromCharCode(...digest));

async function sha256(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  // A page that came by plain HTTP from another machine has no `subtle`.
  if (!('subtle' in crypto)) return toBase64((await import('@noble/hashes/sha2.js')).sha256(bytes));
  return toBase64(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}

/** A browser's own crypto has no MD5. */
export async function md5Of(part: Part): Promise<string> {
  if (part.md5) return part.md5();
  const hash = (await import('@noble/hashes/legacy.js')).md5.create();
  for await (const chunk of chunksOf(part.bytes.stream())) hash.update(chunk);
  return toBase64(hash.digest());
}

/** A `File` from a picker or a drop. */
export function browserFileSource(file: File): UploadSource {
  return {
    name: file.name,
    size: file.size,
    fingerprint: () =>
      sha256(
        new Blob([
          `${file.name} ${file.size} ${file.lastModified}`,
          file.slice(0, FINGERPRINT_BYTES),
          file.slice(-FINGERPRINT_BYTES),
        ]),
      ),
    async part(start, end) {
      const bytes = file.slice(start, end);
      return { bytes, sha256: await sha256(bytes) };
    },
  };
}
