import { createReadStream } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import type { StorageEntry } from '../../../core/contract/storages.js';
import { InputError } from '../../../core/errors.js';
import type { ExternalPolicy } from '../../platform/config.js';
import { cleanPath, MAX_ENTRIES, type Source } from './source.js';

const isWithin = (folder: string, path: string) => !/^\.\.($|\/)/.test(relative(folder, path));
const realOrNull = (path: string) => realpath(path).catch(() => null);

/** A folder of the server's. Every path is judged by where it really leads, so a symlink cannot leave it. */
export async function folderSource(
  { base_path }: { base_path: string },
  policy: ExternalPolicy,
): Promise<Source> {
  const root = isAbsolute(base_path) ? await realOrNull(base_path) : null;
  const allowed = await Promise.all(policy.folders.map(realOrNull));
  if (!root || !allowed.some((folder) => folder && isWithin(folder, root)))
    throw new InputError('storages:folderNotAllowed', { path: base_path });

  // What lies outside gets the same answer as what is missing, so that nothing is learnt of it.
  const localPath = async (path: string) => {
    const real = await realOrNull(join(root, path));
    if (!real || !isWithin(root, real)) throw new InputError('storages:missing', { path });
    return real;
  };
  return {
    localPath,
    async list(path) {
      const folder = await localPath(path);
      if (!(await stat(folder)).isDirectory()) throw new InputError('storages:missing', { path });
      const names = await readdir(folder);
      if (names.length > MAX_ENTRIES) throw new InputError('storages:tooManyEntries', { limit: MAX_ENTRIES });
      const entries: StorageEntry[] = [];
      for (const name of names) {
        const stats = await localPath(cleanPath(path, name)).then(
          (real) => stat(real),
          () => null,
        );
        if (!stats?.isFile() && !stats?.isDirectory()) continue;
        entries.push({
          name,
          path: cleanPath(path, name),
          is_folder: stats.isDirectory(),
          size: stats.isFile() ? stats.size : null,
        });
      }
      return entries;
    },
    async stat(path) {
      const stats = await stat(await localPath(path));
      if (!stats.isFile()) throw new InputError('core:file.isFolder', { path });
      return { size: stats.size, version: String(stats.mtimeMs) };
    },
    read: async (path, offset) =>
      createReadStream(await localPath(path), { start: offset, highWaterMark: 1 << 20 }),
  };
}
