import type { apiTokens } from '../../../core/contract/accounts.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';

export async function listApiTokens({
  db,
  caller,
}: Pick<Context, 'caller' | 'db'>): Promise<OutputOf<typeof apiTokens.list>> {
  const rows = await db
    .selectFrom('tokens')
    .select(['id', 'name', 'created', 'expires', 'limits'])
    .where('user_id', '=', caller.id)
    .where('name', 'is not', null)
    .$narrowType<{ name: string }>()
    .orderBy('id', 'desc')
    .execute();
  const results = rows.map((row) => ({ ...row, limits: row.limits && fromJson(row.limits) }));
  return { count: results.length, results };
}
