import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The data folder: database, uploads, results, references and their indexes. */
export function resolveHome(chosen?: string): string {
  const dataFolder = process.env.XDG_DATA_HOME || join(homedir(), '.local/share');
  return resolve(chosen || process.env.VARYA_HOME || join(dataFolder, 'varya'));
}

/** What can be fetched again and is shared by all of a user's homes, such as the outside programs. */
export function cacheFolder(): string {
  const cacheRoot = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return resolve(process.env.VARYA_CACHE || join(cacheRoot, 'varya'));
}

/** Holds `config.json`: a person's language, server and sessions. */
export function settingsFolder(): string {
  const configRoot = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return resolve(process.env.VARYA_CONFIG_DIR || join(configRoot, 'varya'));
}
