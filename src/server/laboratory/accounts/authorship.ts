import type { Context } from '../../platform/requests/handler.js';

/** Its owner and administrators edit a thing that others may only read. */
export function mayEdit({ caller }: Pick<Context, 'caller'>, { owner_id }: { owner_id: number }): boolean {
  return owner_id === caller.id || caller.role === 'admin';
}

/** The caller's address, with that of the member of staff who is logged in as them. */
export async function authorOf({ db, caller }: Pick<Context, 'db' | 'caller'>): Promise<string> {
  const emailOf = async (id: number) =>
    (await db.selectFrom('users').select('email').where('id', '=', id).executeTakeFirstOrThrow()).email;
  const own = await emailOf(caller.id);
  return caller.actingUserId ? `${own} (${await emailOf(caller.actingUserId)})` : own;
}
