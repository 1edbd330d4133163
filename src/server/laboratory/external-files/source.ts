import type { StorageAddress, StorageEntry } from '../../../core/contract/storages.js';
import { InputError } from '../../../core/errors.js';
import type { ExternalPolicy } from '../../platform/config.js';

export interface FileFacts {
  size: number;
  /** Changes when the content does. */
  version: string;
  /** Where the storage states one. */
  sha256?: string;
}

/** A file in an external storage, as it was when it was chosen. */
export interface ExternalFile extends FileFacts {
  address: StorageAddress;
  path: string;
}

/** One external storage. Paths are clean, and relative to its base. */
export interface Source {
  list(path: string): Promise<StorageEntry[]>;
  stat(path: string): Promise<FileFacts>;
  /** The bytes from `offset` on. It fails rather than give them from the start. */
  read(path: string, offset: number): Promise<AsyncIterable<Uint8Array>>;
  /** For a storage on this machine, whose files need no fetching. */
  localPath?(path: string): Promise<string>;
}

export const MAX_ENTRIES = 20_000;

/** Segments joined by `/`, with none that could lead upwards. */
export function cleanPath(...paths: string[]): string {
  const segments = paths
    .flatMap((path) => path.split('/'))
    .filter((segment) => segment !== '' && segment !== '.');
  if (segments.includes('..')) throw new InputError('storages:outside', { path: paths.at(-1) ?? '' });
  return segments.join('/');
}

/** Each of `hosts` is `host`, `host:port` or `*.domain`. */
export function isListedHost(hosts: string[], url: URL): boolean {
  const matches = (allowed: string) =>
    allowed.startsWith('*.') ? url.host.endsWith(allowed.slice(1)) : url.host === allowed;
  return /^https?:$/.test(url.protocol) && hosts.some(matches);
}

/** Checked before every connection, and at every hop of a redirect. */
export function requireAllowedHost({ hosts }: ExternalPolicy, address: string): URL {
  const url = new URL(address);
  if (!isListedHost(hosts, url)) throw new InputError('storages:hostNotAllowed', { host: url.host });
  return url;
}

export async function openSource(
  address: StorageAddress,
  policy: ExternalPolicy,
  signal: AbortSignal,
): Promise<Source> {
  if (address.type === 'FOLDER') return (await import('./folder-source.js')).folderSource(address, policy);
  if (address.type === 'S3') return (await import('./s3-source.js')).s3Source(address, policy, signal);
  return (await import('./yandex-source.js')).yandexSource(address, policy, signal);
}
