import { mergeSet } from '../../../core/contract/edits.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { ExternalStorage, storages } from '../../../core/contract/storages.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireUserIds } from '../accounts/queries.js';
import { seal } from '../external-files/sealed-secret.js';
import { browseStorage } from './browse.js';
import { lockOwnedStorage, requireOwnedStorage, type StorageRow } from './queries.js';
import { storageView } from './views.js';

async function saveUsers(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  storageId: number,
  ids: number[],
): Promise<void> {
  if (ids.length > 0 && caller.role !== 'admin') throw fieldError('users', 'storages:adminsOnly');
  const rows = (await requireUserIds(db, ids)).map((user_id) => ({ storage_id: storageId, user_id }));
  await db.deleteFrom('external_storage_users').where('storage_id', '=', storageId).execute();
  if (rows.length > 0) await db.insertInto('external_storage_users').values(rows).execute();
}

export async function addStorage(
  context: Pick<Context, 'caller' | 'clock' | 'config' | 'db'>,
  { name, storage, users }: ParsedInputOf<typeof storages.create>,
  signal: AbortSignal,
): Promise<StorageRow> {
  if (storage.type === 'FOLDER' && context.caller.role !== 'admin')
    throw fieldError('storage', 'storages:adminsOnly');
  if (storage.type === 'S3')
    storage = {
      ...storage,
      secret_access_key: seal(storage.secret_access_key, context.config.VARYA_SECRET_KEY!),
    };
  // A wrong key or place is said now, and not at the first copy.
  await browseStorage(context, storage, '', signal);
  return runChange(context, async (context) => {
    const values = { owner_id: context.caller.id, name, address: toJson(storage), created: now(context) };
    const saved = await context.db
      .insertInto('external_storages')
      .values(values)
      .returningAll()
      .executeTakeFirstOrThrow();
    await saveUsers(context, saved.id, users);
    return saved;
  });
}

export function editStorage(
  context: Pick<Context, 'caller' | 'db'>,
  { storageId, name, users, was }: ParsedInputOf<typeof storages.update>,
): Promise<ExternalStorage> {
  return runChange(context, async (context) => {
    const current = await storageView(context, await lockOwnedStorage(context, storageId));
    requireNoConflict(current, { name }, was);
    if (name)
      await context.db.updateTable('external_storages').set({ name }).where('id', '=', storageId).execute();
    if (users) await saveUsers(context, storageId, mergeSet(current.users, users, was?.users));
    return storageView(context, await requireOwnedStorage(context, storageId));
  });
}

/** The files that were saved as links to it go with it. Copies stay. */
export async function removeStorage(
  context: Pick<Context, 'caller' | 'db'>,
  storageId: number,
): Promise<void> {
  await requireOwnedStorage(context, storageId);
  await runChange(context, async ({ db }) => {
    await db
      .updateTable('files')
      .set({ status: 'deleted', external: null })
      .where('external_storage_id', '=', storageId)
      .execute();
    await db.deleteFrom('external_storages').where('id', '=', storageId).execute();
  });
}
