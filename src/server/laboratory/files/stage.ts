import { readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join, basename } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { rememberedSha256 } from '../../../core/node/checksum.js';
import type { InputFile } from '../../../pipeline/job.js';
import type { Workplace } from '../../platform/jobs/perform.js';
import type { Stored, StoredInput } from '../attachments/stored-input.js';
import { reachFile } from '../external-files/fetch-file.js';

const CHECKSUM_FILE = '.sha256';

const isStoredInput = (value: object): value is StoredInput => 'key' in value && 'link' in value;

async function locate(
  workplace: Workplace,
  { key, link, external, sha256 }: StoredInput,
): Promise<{ path: string; sha256?: string | null }> {
  if (external) return reachFile(workplace, external);
  // Storage never changes a file, but the owner of a linked one can, so its checksum is taken again.
  return link ? { path: link } : { path: await workplace.storage.localPath(key), sha256 };
}

async function checkFile(workplace: Workplace, input: StoredInput): Promise<InputFile> {
  const { path, ...known } = await locate(workplace, input);
  const sha256 = known.sha256 ?? (await rememberedSha256(path, workplace.home, workplace.signal));
  if (input.sha256 !== null && sha256 !== input.sha256)
    throw new InputError('server:file.linkChanged', { path });
  return { path, name: input.name, sha256 };
}

/** A file that had to be fetched is fetched once for the whole job. */
async function stageFile(workplace: Workplace, input: StoredInput): Promise<InputFile> {
  const { copies, signal } = workplace;
  const { key, name } = input;
  let folder = copies.find(key);
  if (!folder) {
    const file = await checkFile(workplace, input);
    if (!copies.isPassing(file.path)) return file;
    const fill = async (draft: string) => {
      await symlink(file.path, join(draft, basename(key)));
      await writeFile(join(draft, CHECKSUM_FILE), file.sha256);
    };
    folder = await copies.make(key, fill, signal);
  }
  return {
    path: join(folder, basename(key)),
    name,
    sha256: await readFile(join(folder, CHECKSUM_FILE), 'utf8'),
  };
}

/** Makes every file that a payload names readable here. `checksums` are those that were unknown, by key. */
export async function stageInputs<Value>(
  workplace: Workplace,
  stored: Stored<Value>,
): Promise<{ staged: Value; checksums: Record<string, string> }> {
  const checksums: Record<string, string> = {};
  const visit = async (value: unknown): Promise<unknown> => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return Promise.all(value.map(visit));
    if (isStoredInput(value)) {
      const file = await stageFile(workplace, value);
      if (value.sha256 === null) checksums[value.key] = file.sha256;
      return file;
    }
    const entries = await Promise.all(
      Object.entries(value).map(async ([key, item]) => [key, await visit(item)] as const),
    );
    return Object.fromEntries(entries);
  };
  return { staged: (await visit(stored)) as Value, checksums };
}

/** Moves a folder's files into storage, under the attempt's prefix and `part`. */
export async function storeFolder(
  workplace: Workplace,
  part: string,
  folder: string,
): Promise<{ prefix: string; files: string[] }> {
  const prefix = `${workplace.prefix}/${part}`;
  const files = await readdir(folder);
  await Promise.all(files.map((name) => workplace.storage.moveIn(`${prefix}/${name}`, join(folder, name))));
  return { prefix, files };
}
