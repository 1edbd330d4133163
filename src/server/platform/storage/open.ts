import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Config } from '../config.js';
import type { BucketSettings } from './bucket.js';
import { FolderStorage } from './folder-storage.js';
import type { Storage, StorageUse } from './storage.js';

/** Plain data, so that a job file can tell its worker where the storage is. */
export type StorageSettings = { folder: string } | BucketSettings;

export function storageSettings(config: Config): StorageSettings {
  const url = config.VARYA_STORAGE_URL;
  if (!url) return { folder: join(config.home, 'storage') };
  if (url.startsWith('file:')) return { folder: fileURLToPath(url) };
  const [bucket = '', ...path] = url.slice('s3://'.length).split('/').filter(Boolean);
  return {
    bucket,
    prefix: path.map((segment) => `${segment}/`).join(''),
    endpoint: config.VARYA_S3_ENDPOINT,
    publicEndpoint: config.VARYA_S3_PUBLIC_ENDPOINT ?? config.VARYA_S3_ENDPOINT,
    region: config.VARYA_S3_REGION,
    accessKeyId: config.VARYA_S3_ACCESS_KEY_ID ?? '',
    secretAccessKey: config.VARYA_S3_SECRET_ACCESS_KEY ?? '',
  };
}

export async function openStorage(settings: StorageSettings, use: StorageUse): Promise<Storage> {
  if ('folder' in settings) return new FolderStorage(settings.folder);
  const { S3Storage } = await import('./s3-storage.js');
  return new S3Storage(settings, use);
}

/** The storage as a server or a command uses it. */
export function openConfiguredStorage(config: Config, { isPatient = false } = {}): Promise<Storage> {
  return openStorage(storageSettings(config), {
    // It is emptied at each start, which the references' indexes beside it must outlive.
    cacheFolder: join(config.home, 'cache/stored'),
    cacheBytes: config.VARYA_CACHE_MB * 1024 ** 2,
    isPatient,
  });
}
