import { randomUUID } from 'node:crypto';
import { sql, type Selectable, type Updateable } from 'kysely';
import type { User } from '../../../core/contract/accounts.js';
import { now } from '../../platform/clock.js';
import { isUniqueViolation, type Database } from '../../platform/database/open.js';
import { idsOf, only } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { BALANCE_KOPECKS, toRoubles } from '../money.js';
import { hashPassword } from './passwords.js';

export type UserRow = Selectable<Tables['users']>;
export type UserChanges = Updateable<Tables['users']>;

/** Links take no room on the server. */
export const FILES_BYTES = sql<number>`(
  select coalesce(sum(size), 0) from files
  where files.owner_id = users.id and status = 'uploaded' and link_path is null and external is null
)`;

const foldedOf = ({ email, first_name, last_name }: Pick<UserRow, 'email' | 'first_name' | 'last_name'>) =>
  fold(`${email} ${first_name} ${last_name}`);

function explainClash(error: unknown): never {
  throw isUniqueViolation(error) ? fieldError('email', 'server:account.emailTaken') : error;
}

/** A project can be shared with an address before anyone has proved to own it. Whoever does so first gets the share. */
async function claimShares(db: Database, user: UserRow): Promise<UserRow> {
  if (!user.email_confirmed) return user;
  await db
    .updateTable('project_shares')
    .set({ user_id: user.id })
    .where('email', '=', user.email)
    .where('user_id', 'is', null)
    .execute();
  return user;
}

export async function insertUser(
  services: Pick<Services, 'db' | 'clock'>,
  { password, ...given }: UserChanges & { email: string; password?: string },
): Promise<UserRow> {
  const password_hash = password === undefined ? null : await hashPassword(password);
  const user = {
    role: 'user',
    first_name: '',
    last_name: '',
    is_active: 1,
    password_hash,
    ...given,
  } as const;
  const row = await services.db
    .insertInto('users')
    .values({ ...user, uuid: randomUUID(), folded: foldedOf(user), created: now(services) })
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch(explainClash);
  return claimShares(services.db, row);
}

export async function updateUser(db: Database, user: UserRow, changes: UserChanges): Promise<UserRow> {
  const row = await db
    .updateTable('users')
    .set({ ...changes, folded: foldedOf({ ...user, ...changes }) })
    .where('id', '=', user.id)
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch(explainClash);
  return claimShares(db, row);
}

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

export async function userViews(db: Database, rows: UserRow[]): Promise<User[]> {
  const facts = await db
    .selectFrom('users')
    .leftJoin('organizations', 'organizations.id', 'users.organization_id')
    .select([
      'users.id',
      'organizations.name as organization',
      BALANCE_KOPECKS.as('kopecks'),
      FILES_BYTES.as('bytes'),
    ])
    .where(
      'users.id',
      'in',
      idsOf(rows, (row) => row.id),
    )
    .execute();
  const factsById = new Map(facts.map((fact) => [fact.id, fact]));
  return rows.map(({ id, uuid, email, role, first_name, last_name, discount, created, ...row }) => {
    const { organization, kopecks = 0, bytes = 0 } = factsById.get(id) ?? {};
    return {
      id,
      uuid,
      email,
      role,
      first_name,
      last_name,
      discount,
      created,
      email_confirmed: row.email_confirmed === 1,
      is_active: row.is_active === 1,
      report_template_germ: row.report_template_germ,
      report_template_somat: row.report_template_somat,
      organization:
        row.organization_id === null ? null : { id: row.organization_id, name: organization ?? '' },
      balance: toRoubles(kopecks),
      total_files_size: bytes,
    };
  });
}

export async function userView(db: Database, row: UserRow): Promise<User> {
  return only(await userViews(db, [row]));
}
