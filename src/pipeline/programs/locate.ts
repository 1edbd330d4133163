import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder } from '../../core/node/folders.js';
import { BUNDLE_ROOT } from '../../core/node/package.js';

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

/** A program's path, or null. A bundle's own comes first, then the site's on PATH, then one that Varya installed. */
export function findProgram(name: string): string | null {
  if (name.includes('/')) return isExecutableFile(name) ? name : null;
  const folders = [
    ...(BUNDLE_ROOT ? [join(BUNDLE_ROOT, 'programs')] : []),
    ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
    launcherFolder(),
  ];
  return folders.map((folder) => join(folder, name)).find(isExecutableFile) ?? null;
}
