import { createHash } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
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

/** It is named after the file as it is now, so a program that its site upgrades is used again. */
function passedOverMark(path: string): string {
  const { size, mtimeMs } = statSync(path);
  return join(
    cacheFolder(),
    'passed-over',
    createHash('sha256').update(`${path}\n${size}\n${mtimeMs}`).digest('hex'),
  );
}

/** Makes `findProgram` take the one that Varya installed before this one, which is too old. */
export function passOver(path: string): void {
  const mark = passedOverMark(path);
  mkdirSync(dirname(mark), { recursive: true });
  writeFileSync(mark, `${path}\n`);
}

/** A program's path, or null. A bundle's own comes first, then the site's on PATH, then one that Varya installed. */
export function findProgram(name: string): string | null {
  if (name.includes('/')) return isExecutableFile(name) ? name : null;
  const folders = [
    ...(BUNDLE_ROOT ? [join(BUNDLE_ROOT, 'programs')] : []),
    ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
  ];
  const found = folders.map((folder) => join(folder, name)).find(isExecutableFile);
  const launcher = join(launcherFolder(), name);
  if (found && !existsSync(passedOverMark(found))) return found;
  return isExecutableFile(launcher) ? launcher : (found ?? null);
}
