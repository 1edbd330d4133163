import type { Selectable } from 'kysely';
import type { Page } from '../../../core/contract/common.js';
import { mergeSet } from '../../../core/contract/edits.js';
import type {
  ExternalStorage,
  StorageAddress,
  StorageEntry,
  storages,
} from '../../../core/contract/storages.js';
import { InputError } from '../../../core/errors.js';
import { now } from '../../platform/clock.js';
import { externalPolicy } from '../../platform/config.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf, only } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import { requireNoConflict } from '../../platform/requests/conflicts.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireUserIds } from '../accounts/users.js';
import { COPY_CHUNK_BYTES } from '../external-files/fetch-file.js';
import { seal } from '../external-files/sealed-secret.js';
import { cleanPath, openSource } from '../external-files/source.js';
import { fileViews } from '../files/files.js';
import { takeFile } from './take-file.js';

type StorageRow = Selectable<Tables['external_storages']>;

function usableStorages({ db, caller }: Context) {
  const listed = db
    .selectFrom('external_storage_users')
    .select('storage_id')
    .where('user_id', '=', caller.id);
  return db
    .selectFrom('external_storages')
    .selectAll()
    .where((eb) => eb.or([eb('owner_id', '=', caller.id), eb('id', 'in', listed)]));
}

async function requireStorage(context: Context, id: number, { mustOwn = false } = {}) {
  const row = await usableStorages(context).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('storages:notFound', id);
  if (mustOwn && row.owner_id !== context.caller.id) throw new InputError('storages:ownerOnly');
  return { row, id, address: fromJson(row.address) };
}

function locationOf(address: StorageAddress): string {
  if (address.type === 'FOLDER') return address.base_path;
  const root =
    address.type === 'S3' ? `${new URL(address.endpoint).host}/${address.bucket}` : address.public_key;
  return [root, cleanPath(address.base_path)].filter(Boolean).join('/');
}

async function storageViews({ db, caller }: Context, rows: StorageRow[]): Promise<ExternalStorage[]> {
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

async function saveUsers({ caller }: Context, db: Database, storageId: number, ids: number[]): Promise<void> {
  if (ids.length > 0 && caller.role !== 'admin') throw fieldError('users', 'storages:adminsOnly');
  const rows = (await requireUserIds(db, ids)).map((user_id) => ({ storage_id: storageId, user_id }));
  await db.deleteFrom('external_storage_users').where('storage_id', '=', storageId).execute();
  if (rows.length > 0) await db.insertInto('external_storage_users').values(rows).execute();
}

async function browse(
  { config }: Context,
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

export const storageRoutes: Handlers<typeof storages> = {
  async list(context) {
    const results = await storageViews(context, await usableStorages(context).orderBy('id').execute());
    return { count: results.length, results };
  },

  async create(context, { name, storage, users }, { closed }) {
    if (storage.type === 'FOLDER' && context.caller.role !== 'admin')
      throw fieldError('storage', 'storages:adminsOnly');
    if (storage.type === 'S3')
      storage = {
        ...storage,
        secret_access_key: seal(storage.secret_access_key, context.config.VARYA_SECRET_KEY!),
      };
    // A wrong key or place is said now, and not at the first copy.
    await browse(context, storage, '', closed);
    const row = await runChange(context, async ({ db }) => {
      const values = { owner_id: context.caller.id, name, address: toJson(storage), created: now(context) };
      const saved = await db
        .insertInto('external_storages')
        .values(values)
        .returningAll()
        .executeTakeFirstOrThrow();
      await saveUsers(context, db, saved.id, users);
      return saved;
    });
    return only(await storageViews(context, [row]));
  },

  update: (context, { storageId, name, users, was }) =>
    runChange(context, async (context) => {
      const { db } = context;
      const update = db.updateTable('external_storages').where('id', '=', storageId);
      const view = async () =>
        only(
          await storageViews(context, [(await requireStorage(context, storageId, { mustOwn: true })).row]),
        );
      // Writing first makes another editor wait.
      await update.set((eb) => ({ name: eb.ref('name') })).execute();
      const current = await view();
      requireNoConflict(current, { name }, was);
      if (name) await update.set({ name }).execute();
      if (users) await saveUsers(context, db, storageId, mergeSet(current.users, users, was?.users));
      return view();
    }),

  async remove(context, { storageId }) {
    await requireStorage(context, storageId, { mustOwn: true });
    await runChange(context, async ({ db }) => {
      await db
        .updateTable('files')
        .set({ status: 'deleted', external: null })
        .where('external_storage_id', '=', storageId)
        .execute();
      await db.deleteFrom('external_storages').where('id', '=', storageId).execute();
    });
    return {};
  },

  browse: async (context, { storageId, path }, { closed }) =>
    browse(context, (await requireStorage(context, storageId)).address, path, closed),
  browseLink: (context, { storage, path }, { closed }) => browse(context, storage, path, closed),

  copyFile: async (context, { storageId, ...wanted }, { closed }) =>
    takeFile(context, await requireStorage(context, storageId), wanted, { how: 'copy', signal: closed }),
  saveAsLink: async (context, { storageId, ...wanted }, { closed }) =>
    takeFile(context, await requireStorage(context, storageId), wanted, { how: 'link', signal: closed }),
  copyFromLink: (context, { file, storage }, { closed }) =>
    takeFile(context, { id: null, address: storage }, typeof file === 'string' ? { path: file } : file, {
      how: 'copy',
      signal: closed,
    }),

  async progress(context, { object_keys }) {
    const { db, caller, language } = context;
    const rows = await db
      .selectFrom('files')
      .selectAll()
      .where('owner_id', '=', caller.id)
      .where('storage_key', 'in', object_keys)
      .execute();
    const jobs = await selectTasks(db)
      .select('steps_done')
      .where(
        'id',
        'in',
        idsOf(rows, (row) => row.copy_job_id),
      )
      .execute();
    const files = await fileViews(context, rows);
    return object_keys.map((key) => {
      const file = files.find(({ object_key }) => object_key === key);
      if (!file) throw notFound('server:file.notFound', key);
      const job = jobs.find(({ id }) => id === rows.find((row) => row.id === file.id)?.copy_job_id);
      const total_chunks = Math.ceil(file.client_size / COPY_CHUNK_BYTES);
      const downloaded_chunks = file.status === 'uploaded' ? total_chunks : (job?.steps_done ?? 0);
      return {
        file,
        downloaded_chunks,
        total_chunks,
        detail: (job && taskView(job, language).error?.detail) ?? null,
      };
    });
  },
};
