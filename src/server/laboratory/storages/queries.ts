import type { Selectable } from 'kysely';
import { InputError } from '../../../core/errors.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type StorageRow = Selectable<Tables['external_storages']>;

function usableStorages({ db, caller }: Pick<Context, 'caller' | 'db'>) {
  const listed = db
    .selectFrom('external_storage_users')
    .select('storage_id')
    .where('user_id', '=', caller.id);
  return db
    .selectFrom('external_storages')
    .selectAll()
    .where((eb) => eb.or([eb('owner_id', '=', caller.id), eb('id', 'in', listed)]));
}

export function listStorages(context: Pick<Context, 'caller' | 'db'>): Promise<StorageRow[]> {
  return usableStorages(context).orderBy('id').execute();
}

export async function requireStorage(
  context: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<StorageRow> {
  const row = await usableStorages(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('storages:notFound', id);
  return row;
}

export async function requireOwnedStorage(
  context: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<StorageRow> {
  const row = await requireStorage(context, id);
  if (row.owner_id !== context.caller.id) throw new InputError('storages:ownerOnly');
  return row;
}

/** In a transaction: other editors of the storage wait until it ends. */
export async function lockOwnedStorage(
  context: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<StorageRow> {
  await context.db
    .updateTable('external_storages')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireOwnedStorage(context, id);
}
