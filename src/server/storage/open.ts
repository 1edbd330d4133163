import { join } from 'node:path';
import type { Config } from '../config.js';
import { FolderStorage } from './folder-storage.js';
import type { Storage } from './storage.js';

/** Plain data, so that a job file can tell its worker where the storage is. */
export interface StorageSettings {
  folder: string;
}

export function storageSettings({ home }: Config): StorageSettings {
  return { folder: join(home, 'storage') };
}

export function openStorage({ folder }: StorageSettings): Storage {
  return new FolderStorage(folder);
}
