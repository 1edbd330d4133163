import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileStamp } from '../core/node/checksum.js';
import { VERSION } from '../core/node/package.js';

/** A name that changes whenever one of the files does. */
export async function stampName(paths: string[]): Promise<string> {
  const stamps = await Promise.all(
    paths.map(async (path) => `${await realpath(path)}\n${await fileStamp(path)}`),
  );
  return createHash('sha256').update(stamps.join('\n')).digest('hex').slice(0, 32);
}

/** Writes under another name and renames, so that a reader sees the whole file or none. */
export async function publishFile(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}.draft`;
  try {
    await write(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/**
 * What `digest` makes of some files, kept as JSON in the home until they or Varya change.
 * The cache only saves time: one that is damaged or cannot be written is passed over.
 */
export async function cachedDigest<Digest>(
  { home, name, paths }: { home: string | undefined; name: string; paths: string[] },
  digest: () => Promise<Digest>,
): Promise<Digest> {
  if (!home) return digest();
  const path = join(home, 'cache', name, `${VERSION}-${await stampName(paths)}.json`);
  try {
    return JSON.parse(await readFile(path, 'utf8')) as Digest;
  } catch {
    const fresh = await digest();
    await publishFile(path, (draft) => writeFile(draft, JSON.stringify(fresh))).catch(() => undefined);
    return fresh;
  }
}
