import { randomUUID } from 'node:crypto';
import type { Updateable } from 'kysely';
import { now } from '../../platform/clock.js';
import { isUniqueViolation, type Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { hashPassword } from './passwords.js';
import type { UserRow } from './queries.js';

export type UserChanges = Updateable<Tables['users']>;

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
