import { sql, type Selectable } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { users } from '../../../core/contract/users.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { toBit } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { BALANCE_KOPECKS } from '../money.js';

export type UserRow = Selectable<Tables['users']>;

/** Links take no room on the server. */
export const FILES_BYTES = sql<number>`(
  select coalesce(sum(size), 0) from files
  where files.owner_id = users.id and status = 'uploaded' and link_path is null and external is null
)`;

export function findByEmail(db: Database, email: string): Promise<UserRow | undefined> {
  return db.selectFrom('users').selectAll().where('email', '=', email).executeTakeFirst();
}

export async function requireUser({ db }: Pick<Services, 'db'>, id: number): Promise<UserRow> {
  const user = await db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst();
  if (!user) throw notFound('server:account.notFound', id);
  return user;
}

/** In a transaction: makes others who would change the account wait until this one ends. */
export async function lockUser(db: Database, id: number): Promise<UserRow> {
  await db
    .updateTable('users')
    .set((eb) => ({ role: eb.ref('role') }))
    .where('id', '=', id)
    .execute();
  return requireUser({ db }, id);
}

/** For a `users` field of an input. */
export async function requireUserIds(db: Database, ids: number[]): Promise<number[]> {
  const rows = await db
    .selectFrom('users')
    .select('id')
    .where('id', 'in', [0, ...ids])
    .execute();
  const known = new Set(rows.map(({ id }) => id));
  const stranger = ids.find((id) => !known.has(id));
  if (stranger) throw fieldError('users', 'server:account.notFound', { id: stranger });
  return [...known];
}

/** The account that the home's owner acts as. */
export function firstAdmin(db: Database): Promise<UserRow | undefined> {
  return db
    .selectFrom('users')
    .selectAll()
    .where('role', '=', 'admin')
    .where('is_active', '=', 1)
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
}

const SORT_BY = {
  id: 'id',
  email: 'email',
  role: 'role',
  last_name: 'last_name',
  created: 'created',
  balance: BALANCE_KOPECKS,
  total_files_size: FILES_BYTES,
} as const;

export function listUsers(
  db: Database,
  input: ParsedInputOf<typeof users.list>,
): Promise<{ count: number; rows: UserRow[] }> {
  let query = db.selectFrom('users').selectAll();
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.role) query = query.where('role', 'in', input.role);
  if (input.organization) query = query.where('organization_id', '=', input.organization);
  if (input.is_active !== undefined) query = query.where('is_active', '=', toBit(input.is_active));
  return fetchPage(query, input, SORT_BY);
}
