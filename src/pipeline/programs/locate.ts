import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder } from '../../core/node/folders.js';

/** Where `varya setup` puts a launcher for each program that it installs. */
export function launcherFolder(): string {
  return join(cacheFolder(), 'bin');
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A program's path, or null. The site's own copy, on PATH, comes before one that Varya installed. */
export function findProgram(name: string): string | null {
  if (name.includes('/')) return isExecutableFile(name) ? name : null;
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), launcherFolder()];
  return folders.map((folder) => join(folder, name)).find(isExecutableFile) ?? null;
}
