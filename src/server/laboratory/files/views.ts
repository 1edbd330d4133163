import type { StoredFile } from '../../../core/contract/files.js';
import { idsOf, only } from '../../platform/database/paging.js';
import type { Scope } from '../access/projects.js';
import { fileUses } from '../access/samples.js';
import type { FileRow } from './queries.js';

export async function fileViews(context: Scope, rows: FileRow[]): Promise<StoredFile[]> {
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

export async function fileView(context: Scope, row: FileRow): Promise<StoredFile> {
  return only(await fileViews(context, [row]));
}
