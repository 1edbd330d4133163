import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { whenFileEnds } from './cleanup.js';

export const ROOT = resolve(import.meta.dirname, '../..');

/** The folder that holds `data/` and `tools/`: real public data that is too large for the repository. */
export const SHARED = resolve(process.env.VARYA_TEST_DATA ?? join(ROOT, '../shared'));

/** For `describe.runIf(hasSharedData)`. `npm test` says so when it is absent. */
export const hasSharedData = existsSync(join(SHARED, 'data'));

export const sharedData = (...parts: string[]) => join(SHARED, 'data', ...parts);

/** A new folder, removed when the test file ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'varya-test-'));
  whenFileEnds(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function scratchFile(name: string, content: string | Uint8Array, folder = scratch()) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
