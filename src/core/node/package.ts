import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) ? folder : findRoot(dirname(folder));
}

/** The installed package's folder, whether this code runs from `src` or from `dist`. */
export const PACKAGE_ROOT = findRoot(import.meta.dirname);

const manifest = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as { version: string };

export const VERSION = manifest.version;

/** Lies at the top of a bundle, and says what is in it. */
export const BUNDLE_MANIFEST = 'varya-bundle.json';

/** The folder that `varya bundle`'s archive was unpacked into, if this installation is one. */
export const BUNDLE_ROOT =
  basename(dirname(PACKAGE_ROOT)) === 'node_modules' &&
  existsSync(join(PACKAGE_ROOT, '../..', BUNDLE_MANIFEST))
    ? join(PACKAGE_ROOT, '../..')
    : null;

/** What starts another Node. In a bundle `process.execPath` is the loader that runs it. */
export const NODE_PROGRAM = BUNDLE_ROOT ? join(BUNDLE_ROOT, 'programs/node') : process.execPath;
