import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readFile, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const READ_BYTES = 1 << 20;

export async function sha256OfFile(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: READ_BYTES, signal }))
    hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Changes whenever a file is rewritten or replaced. The change time is in it because no program can set it back. */
export async function fileStamp(path: string): Promise<string> {
  const { size, ino, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  return [size, ino, mtimeNs, ctimeNs].join(':');
}

/** A file's SHA-256, remembered in the home so that a 3 Gb genome is read once and not on every run. */
export async function rememberedSha256(path: string, home: string, signal?: AbortSignal): Promise<string> {
  const identity = `${await realpath(path)}\n${await fileStamp(path)}`;
  const folder = join(home, 'checksums');
  const record = join(folder, createHash('sha256').update(identity).digest('hex'));
  const known = await readFile(record, 'utf8').catch(() => '');
  if (known.length === 64) return known;

  const sha256 = await sha256OfFile(path, signal);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = `${record}.${randomUUID()}`;
  await writeFile(draft, sha256);
  await rename(draft, record);
  return sha256;
}
