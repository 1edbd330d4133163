import type { Selectable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { exportJobs } from '../../../core/contract/exports.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type ExportRow = Selectable<Tables['exports']>;

export async function requireExport(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<ExportRow> {
  const row = await db
    .selectFrom('exports')
    .selectAll()
    .where((eb) => eb.and({ id, user_id: caller.id }))
    .executeTakeFirst();
  if (!row) throw notFound('server:export.notFound', id);
  return row;
}

export function listExports(
  context: Pick<Context, 'caller' | 'db'>,
  input: ParsedInputOf<typeof exportJobs.list>,
): Promise<{ count: number; rows: ExportRow[] }> {
  let query = context.db.selectFrom('exports').selectAll().where('user_id', '=', context.caller.id);
  if (input.search) query = query.where(contains('folded', input.search));
  return fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
}
