import type { Page } from '../../../core/contract/common.js';
import type { StorageAddress, StorageEntry } from '../../../core/contract/storages.js';
import { externalPolicy } from '../../platform/config.js';
import type { Services } from '../../platform/services.js';
import { cleanPath, openSource } from '../external-files/source.js';

export async function browseStorage(
  { config }: Pick<Services, 'config'>,
  address: StorageAddress,
  path: string,
  signal: AbortSignal,
): Promise<Page<StorageEntry>> {
  const entries = await (await openSource(address, externalPolicy(config), signal)).list(cleanPath(path));
  entries.sort(
    (a, b) =>
      Number(b.is_folder) - Number(a.is_folder) || a.name.localeCompare(b.name, 'en', { numeric: true }),
  );
  return { count: entries.length, results: entries };
}
