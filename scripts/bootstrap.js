// Brings a fresh clone to a runnable state. It runs before anything is installed, so it uses only Node.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');
const BUILD_STAMP = join(ROOT, 'dist/.sources');
const BUILD_INPUTS = ['src', 'locales', 'scripts', 'package-lock.json', 'vite.config.ts'];

/** @param {string} path @returns {string[]} */
function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function sourcesDigest() {
  const hash = createHash('sha256');
  for (const file of BUILD_INPUTS.flatMap((input) => filesUnder(join(ROOT, input)))) {
    hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** @param {string} lockfile @returns {Record<string, { version?: string, optional?: boolean }>} */
function lockedPackages(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : {};
}

// Both steps write to stderr, so that `npm start -- ... --json` keeps stdout for data.
export function ensureDependencies() {
  const installed = lockedPackages(join(ROOT, 'node_modules/.package-lock.json'));
  const isComplete = Object.entries(lockedPackages(join(ROOT, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
  if (isComplete) return;
  console.error('Installing packages...');
  execFileSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd: ROOT, stdio: [0, 2, 2] });
}

export function ensureBuilt() {
  ensureDependencies();
  if (existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sourcesDigest()) return;
  console.error('Building...');
  execFileSync(process.execPath, [join(ROOT, 'scripts/build.js'), '--no-types'], {
    cwd: ROOT,
    stdio: [0, 2, 2],
  });
}

export function markBuilt() {
  writeFileSync(BUILD_STAMP, sourcesDigest());
}

export function markUnbuilt() {
  rmSync(BUILD_STAMP, { force: true });
}

/** The SDK's declarations, which only a package needs. Checking them is left to `npm run typecheck`. */
export function buildTypes() {
  rmSync(join(ROOT, 'dist/types'), { recursive: true, force: true });
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'src/core/tsconfig.types.json', '--noCheck'], {
    cwd: ROOT,
    stdio: [0, 2, 2],
  });
}
