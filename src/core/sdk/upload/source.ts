import type { Bytes } from '../transport.js';

/** A file to upload, read a part at a time. */
export interface UploadSource {
  readonly name: string;
  readonly size: number;
  /** Equal only for the same, unchanged file. The server finds an interrupted upload by it. */
  fingerprint(): Promise<string>;
  /** Bytes `start` up to but not including `end`, with their SHA-256 in base64. */
  part(start: number, end: number): Promise<{ bytes: Bytes; sha256: string }>;
}

/** Enough for a gzip header and the first read names, which hold the instrument, run and lane. */
const FINGERPRINT_BYTES = 65_536;

async function sha256(blob: Blob): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', await blob.arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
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
