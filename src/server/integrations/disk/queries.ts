import type { SelectQueryBuilder } from 'kysely';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';

type Use = { sample_id: number; file_id: number };

/** Each sample with each file that it came from and that takes room in the storage. */
export function storedUploads(
  db: Database,
): SelectQueryBuilder<Tables & { uses: Use }, 'files' | 'uses', object> {
  const uses = db
    .selectFrom('sample_files')
    .select(['sample_id', 'file_id'])
    .unionAll(
      db
        .selectFrom('samples')
        .select(['id as sample_id', 'import_file_id as file_id'])
        .where('import_file_id', 'is not', null)
        .$castTo<Use>(),
    );
  return db
    .selectFrom(uses.as('uses'))
    .innerJoin('files', 'files.id', 'uses.file_id')
    .where('files.status', '=', 'uploaded')
    .where('files.link_path', 'is', null)
    .where('files.external', 'is', null);
}
