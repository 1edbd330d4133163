import { randomUUID } from 'node:crypto';
import type { Insertable, Selectable } from 'kysely';
import type { StoredFile } from '../../../core/contract/files.js';
import { now } from '../../platform/clock.js';
import { idsOf } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold, fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';
import { fileUses } from '../access/samples.js';
import type { StoredInput } from '../attachments/stored-input.js';

export type FileRow = Selectable<Tables['files']>;
type NewFile = Omit<Insertable<Tables['files']>, 'owner_id' | 'folded' | 'created' | 'touched'>;

/** A key holds nothing that a person typed. */
export const newFileKey = (): string => `files/${randomUUID()}`;

export function findByFingerprint(
  { db, caller }: Context,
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

/** If another request has just registered the same fingerprint, that file is returned. */
export async function insertFile(context: Context, file: NewFile): Promise<FileRow> {
  const created = now(context);
  const inserted = await context.db
    .insertInto('files')
    .values({ ...file, owner_id: context.caller.id, folded: fold(file.name), created, touched: created })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  const row = inserted ?? (await findByFingerprint(context, file.fingerprint ?? ''));
  if (!row) throw new Error('A file clashed with one that is gone');
  return row;
}

export async function fileViews(context: Context, rows: FileRow[]): Promise<StoredFile[]> {
  const uses = await context.db
    .selectFrom(fileUses(context))
    .selectAll()
    .where(
      'file_id',
      'in',
      idsOf(rows, (row) => row.id),
    )
    .orderBy('id')
    .execute();
  return rows.map((row) => ({
    id: row.id,
    original_file_name: row.name,
    object_key: row.storage_key,
    client_size: row.size,
    status: row.status,
    sha256: row.sha256,
    is_link: row.link_path !== null || row.external_storage_id !== null,
    upload_session: row.upload_session,
    samples: uses.filter((use) => use.file_id === row.id).map(({ file_id: _file, ...sample }) => sample),
    created: row.created,
  }));
}

export function fileAsInput({ name, sha256, storage_key, link_path, external }: FileRow): StoredInput {
  return { name, sha256, key: storage_key, link: link_path, external: external && fromJson(external) };
}
