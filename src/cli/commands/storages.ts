import type { StoredFile } from '../../core/contract/files.js';
import type { ExternalStorage, StorageAddress, StorageEntry } from '../../core/contract/storages.js';
import { InputError } from '../../core/errors.js';
import { waitForCopies } from '../../core/sdk/polling.js';
import { requireConsent } from '../confirm.js';
import type { Connected } from '../connect.js';
import { byName, requireListed } from '../find.js';
import { fields, type Field } from '../output/fields.js';
import { withProgress } from '../output/progress.js';
import { printDone, printRecord, printTable } from '../output/table.js';
import { readSecret } from '../prompt.js';
import { COLUMNS, verb } from '../verb.js';

const FIELDS: Field<ExternalStorage>[] = ['id', 'name', 'type', 'location', 'created'];

const requireStorage = ({ api }: Connected, given: string) =>
  requireListed('storage', given, () => api.storages.list(), byName);

interface Place {
  location: string;
  endpoint?: string;
  region?: string;
  accessKey?: string;
}

async function addressOf(
  { t }: Connected,
  { location, endpoint, region = 'us-east-1', accessKey }: Place,
): Promise<StorageAddress> {
  if (/^https?:/.test(location)) return { type: 'YANDEX_PUBLIC', base_path: '', public_key: location };
  const [, bucket, base_path = ''] = /^s3:\/\/([^/]+)\/?(.*)$/.exec(location) ?? [];
  if (!bucket) return { type: 'FOLDER', base_path: location };
  if (!endpoint || !accessKey) throw new InputError('commands/storages:add.needsKeys');
  const secret_access_key = await readSecret(t('commands/storages:add.askSecret'));
  return { type: 'S3', bucket, base_path, endpoint, region, access_key_id: accessKey, secret_access_key };
}

function awaitCopies(connected: Connected, keys: string[]): Promise<StoredFile[]> {
  const state = connected.t('commands/storages:fetch.copying');
  return withProgress(connected, (progress) =>
    waitForCopies(connected.client, keys, {
      signal: connected.signal,
      onProgress(copies) {
        for (const { file, downloaded_chunks, total_chunks } of copies)
          progress.update(file.original_file_name, {
            item: file.object_key,
            state,
            fraction: downloaded_chunks / (total_chunks || 1),
          });
      },
    }),
  );
}

export const verbs = {
  list: verb([COLUMNS], async (connected) =>
    printTable(connected, (await connected.api.storages.list()).results, fields(connected, FIELDS)),
  ),

  add: verb<Place & { name: string }>(
    ['<name>', '<location>', '--endpoint <url>', '--region <region>', '--access-key <id>'],
    async (connected, { name, ...place }) => {
      const storage = await connected.api.storages.create({
        name,
        storage: await addressOf(connected, place),
      });
      printRecord(connected, storage, fields(connected, FIELDS));
    },
  ),

  browse: verb<{ storage: string; path?: string }>(
    ['<storage>', '[path]', COLUMNS],
    async (connected, { storage, path }) => {
      const { results } = await connected.api.storages.browse({
        storageId: (await requireStorage(connected, storage)).id,
        path,
      });
      printTable(connected, results, fields<StorageEntry>(connected, ['path', 'is_folder', 'size']));
    },
  ),

  fetch: verb<{ storage: string; paths: string[]; link?: boolean }>(
    ['<storage>', '<paths...>', '--link'],
    async (connected, given) => {
      const { storages } = connected.api;
      const storageId = (await requireStorage(connected, given.storage)).id;
      const taken = [];
      for (const path of given.paths)
        taken.push(await (given.link ? storages.saveAsLink : storages.copyFile)({ storageId, path }));
      const files = given.link
        ? taken.map(({ file }) => file)
        : await awaitCopies(
            connected,
            taken.map(({ object_key }) => object_key),
          );
      printTable(connected, files, fields(connected, ['id', 'original_file_name', 'client_size']));
    },
  ),

  delete: verb<{ storage: string }>(['<storage>'], async (connected, given) => {
    const { id, name } = await requireStorage(connected, given.storage);
    await requireConsent(connected, connected.t('cli:confirm.delete', { name }));
    await connected.api.storages.remove({ storageId: id });
    printDone(connected, { id }, connected.t('cli:done.deleted', { name }));
  }),
};
