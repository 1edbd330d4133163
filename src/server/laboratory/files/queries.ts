import { sql, type Selectable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { files } from '../../../core/contract/files.js';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { formatDate } from '../../../core/format/values.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { ownership } from '../../platform/caller.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage, within } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import type { Json } from '../../platform/database/values.js';
import { HttpError, notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type FileRow = Selectable<Tables['files']>;

export function findByFingerprint(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  fingerprint: string,
): Promise<FileRow | undefined> {
  return db
    .selectFrom('files')
    .selectAll()
    .where('owner_id', '=', caller.id)
    .where('fingerprint', '=', fingerprint)
    .where('status', 'in', ['uploading', 'uploaded'])
    .executeTakeFirst();
}

export async function requireUpload(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  uploadId: string,
): Promise<FileRow> {
  const file = await db
    .selectFrom('files')
    .selectAll()
    .where('upload_id', '=', uploadId)
    .where((eb) => eb.and(ownership(caller)))
    .where('status', 'in', ['uploading', 'uploaded'])
    .executeTakeFirst();
  if (!file) throw notFound('server:upload.notFound', uploadId);
  return file;
}

/** A job's payload names the storage key of every file that it reads. */
export async function isNeededByJob(db: Database, key: string): Promise<boolean> {
  const job = await db
    .selectFrom('jobs')
    .select('id')
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .where('payload', 'like', `%"${key}%` as Json<unknown>)
    .executeTakeFirst();
  return job !== undefined;
}

export function goneFileMessage({ name, removed }: Pick<FileRow, 'name' | 'removed'>): Message {
  return removed
    ? { key: 'disk:removed.file', params: { file: name, date: formatDate(removed) } }
    : { key: 'server:file.deleted', params: { file: name } };
}

/** In the transaction that queues a job: its files cannot be deleted before that ends, and must still be there. */
export async function holdFiles(db: Database, ids: number[]): Promise<void> {
  const held = await db
    .updateTable('files')
    .set((eb) => ({ status: eb.ref('status') }))
    .where('id', 'in', [0, ...ids])
    .returning(['name', 'status', 'removed'])
    .execute();
  const gone = held.find(({ status }) => status !== 'uploaded');
  if (gone) {
    const { key, params } = goneFileMessage(gone);
    throw new HttpError(409, key, params);
  }

  // A link reads its storage anew each time, with the rights of whoever saved it.
  const revoked = await db
    .selectFrom('files')
    .innerJoin('external_storages', 'external_storages.id', 'files.external_storage_id')
    .leftJoin('external_storage_users', (join) =>
      join.onRef('storage_id', '=', 'external_storages.id').onRef('user_id', '=', 'files.owner_id'),
    )
    .select('files.name')
    .where('files.id', 'in', [0, ...ids])
    .whereRef('files.owner_id', '!=', 'external_storages.owner_id')
    .where('user_id', 'is', null)
    .executeTakeFirst();
  if (revoked) throw new HttpError(409, 'server:file.linkRevoked', { file: revoked.name });
}

export function listOwnFiles(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  input: ParsedInputOf<typeof files.list>,
): Promise<{ count: number; rows: FileRow[] }> {
  let query = context.db
    .selectFrom('files')
    .selectAll()
    .where('owner_id', '=', context.caller.id)
    .where(within('created', input, context))
    .where('status', 'in', input.status ?? ['uploading', 'uploaded', 'error']);
  if (input.ids) query = query.where('id', 'in', input.ids);
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.upload_session) query = query.where('upload_session', '=', input.upload_session);
  const sortBy = {
    id: 'id',
    original_file_name: 'folded',
    client_size: 'size',
    created: 'created',
  } as const;
  return fetchPage(query, input, sortBy);
}

export async function listUploadSessions(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  page: ParsedInputOf<typeof files.sessions>,
): Promise<OutputOf<typeof files.sessions>> {
  const sessions = db
    .selectFrom('files')
    .select(({ fn }) => [
      sql<string>`upload_session`.as('upload_session'),
      fn.max('id').as('id'),
      fn.min('created').as('created'),
      fn.countAll<number>().as('files'),
      fn.sum<number>('size').as('size'),
      sql<number>`sum(case when status = 'uploaded' then 0 else 1 end)`.as('unfinished'),
    ])
    .where('owner_id', '=', caller.id)
    .where('upload_session', 'is not', null)
    .where('status', '!=', 'deleted')
    .groupBy('upload_session');
  const { count, rows } = await fetchPage(db.selectFrom(sessions.as('sessions')).selectAll(), page, {
    id: 'id',
  });
  return { count, results: rows.map(({ id: _newest, ...session }) => session) };
}
