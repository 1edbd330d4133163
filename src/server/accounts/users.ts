import { randomUUID } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { User } from '../../core/contract/accounts.js';
import type { Role } from '../../core/contract/endpoint.js';
import { isUniqueViolation } from '../database/open.js';
import { fold } from '../database/values.js';
import { fieldError, notFound } from '../http/errors.js';
import { now, type Services } from '../services.js';
import { hashPassword } from './passwords.js';
import type { AccountTables } from './tables.js';

export type UserRow = Selectable<AccountTables['users']>;

interface NewUser {
  email: string;
  password: string | undefined;
  role: Role;
  first_name: string;
  last_name: string;
}

export async function insertUser(services: Pick<Services, 'db' | 'clock'>, { password, ...user }: NewUser): Promise<UserRow> {
  const password_hash = password === undefined ? null : await hashPassword(password);
  const folded = fold(`${user.email} ${user.first_name} ${user.last_name}`);
  return services.db
    .insertInto('users')
    .values({ ...user, uuid: randomUUID(), password_hash, folded, is_active: 1, created: now(services) })
    .returningAll()
    .executeTakeFirstOrThrow()
    .catch((error: unknown) => {
      throw isUniqueViolation(error) ? fieldError('email', 'server:account.emailTaken') : error;
    });
}

export async function requireUser({ db }: Pick<Services, 'db'>, id: number): Promise<UserRow> {
  const user = await db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst();
  if (!user) throw notFound('server:account.notFound', id);
  return user;
}

export function userView({ id, uuid, email, role, first_name, last_name, created }: UserRow): User {
  return { id, uuid, email, role, first_name, last_name, created };
}
