// A home's registered references. Sources get replaced upstream, so they cannot always be fetched again.
import { createReadStream } from 'node:fs';
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256OfFile } from '../../../core/node/checksum.js';
import type { Archive, ArchiveWriter } from '../../platform/database/archive/archive.js';
import { FolderStorage } from '../../platform/storage/folder-storage.js';

const PART = 'references';
const isRecord = (name: string) => /^[^/]+\/parts\/[^/]+\.json$/.test(name);

export async function backUpReferences(
  home: string,
  archive: ArchiveWriter,
  earlier: Archive | undefined,
  signal?: AbortSignal,
): Promise<void> {
  for await (const { key: name, size } of new FolderStorage(home).list(PART)) {
    const path = join(home, name);
    // Unlike a stored file, one of these can change under the same name.
    const isAsBefore =
      earlier?.sums.has(name) && earlier.sums.get(name) === (await sha256OfFile(path, signal));
    if (!(earlier && isAsBefore && (await archive.share(name, earlier, size, signal))))
      await archive.write(name, createReadStream(path), signal);
  }
}

/** Records go last, as when a reference is installed. Their paths into the old home are turned to the new one. */
export async function restoreReferences(archive: Archive, home: string): Promise<void> {
  const names = [...archive.namesIn(PART)].sort((a, b) => Number(isRecord(a)) - Number(isRecord(b)));
  const opening = (base: string) => JSON.stringify(`${join(base, PART)}/`).slice(0, -1);
  for (const name of names) {
    const from = archive.pathOf(`${PART}/${name}`);
    const to = join(home, PART, name);
    await mkdir(dirname(to), { recursive: true });
    if (!isRecord(name)) await copyFile(from, to);
    else
      await writeFile(
        to,
        (await readFile(from, 'utf8')).replaceAll(opening(archive.manifest.home), () => opening(home)),
      );
  }
}
