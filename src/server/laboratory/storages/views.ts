import type { ExternalStorage, StorageAddress } from '../../../core/contract/storages.js';
import { idsOf, only } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';
import { cleanPath } from '../external-files/source.js';
import type { StorageRow } from './queries.js';

function locationOf(address: StorageAddress): string {
  if (address.type === 'FOLDER') return address.base_path;
  const root =
    address.type === 'S3' ? `${new URL(address.endpoint).host}/${address.bucket}` : address.public_key;
  return [root, cleanPath(address.base_path)].filter(Boolean).join('/');
}

export async function storageViews(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  rows: StorageRow[],
): Promise<ExternalStorage[]> {
  const own = rows.filter((row) => row.owner_id === caller.id);
  const listed = await db
    .selectFrom('external_storage_users')
    .selectAll()
    .where(
      'storage_id',
      'in',
      idsOf(own, (row) => row.id),
    )
    .execute();
  return rows.map(({ id, name, created, owner_id, address }) => ({
    id,
    name,
    created,
    type: fromJson(address).type,
    location: locationOf(fromJson(address)),
    is_own: owner_id === caller.id,
    users: listed.filter(({ storage_id }) => storage_id === id).map(({ user_id }) => user_id),
  }));
}

export async function storageView(
  context: Pick<Context, 'caller' | 'db'>,
  row: StorageRow,
): Promise<ExternalStorage> {
  return only(await storageViews(context, [row]));
}
