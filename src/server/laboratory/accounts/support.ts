// Support sees patients only through log-in-as, which the trail shows. So it may neither hold another account's
// password nor widen what an account sees: it could be the one behind that account. Nor does it pay itself.
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { users } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import type { Caller } from '../../platform/caller.js';
import { fieldError } from '../../platform/errors.js';
import type { UserRow } from './queries.js';

type NewAccount = ParsedInputOf<typeof users.create>;
type AccountChanges = Omit<ParsedInputOf<typeof users.update>, 'id' | 'was'>;

/** A confirmed address receives shares, and an unconfirmed one can be registered by someone else. */
const ADMINS_FIELDS = ['role', 'organization', 'email_confirmed'] as const;

/** Whether the account may well be this member of support's own. */
const mayBeTheirs = (caller: Caller, user: UserRow) =>
  user.role === 'support' || user.created_by === caller.id;

export function requireMayCreate(caller: Caller, account: NewAccount): void {
  if (caller.role === 'admin') return;
  if (account.role === 'admin') throw fieldError('role', 'server:account.adminsOnly');
  if ((account.role ?? 'user') !== 'user') throw fieldError('role', 'server:support.adminsField');
  for (const field of ['organization', 'email_confirmed'] as const)
    if (account[field]) throw fieldError(field, 'server:support.adminsField');
  if (account.discount) throw fieldError('discount', 'server:support.ownMoney');
  if (account.password !== undefined) throw fieldError('password', 'server:support.noPassword');
}

/** `changes` holds only what differs from the account as it is. */
export function requireMayChange(caller: Caller, user: UserRow, changes: AccountChanges): void {
  if (caller.role === 'admin') return;
  if (user.role === 'admin') throw new InputError('server:account.adminsOnly');
  for (const field of ADMINS_FIELDS)
    if (changes[field] !== undefined) throw fieldError(field, 'server:support.adminsField');
  if (changes.is_active && (user.role !== 'user' || mayBeTheirs(caller, user)))
    throw fieldError('is_active', 'server:support.adminsField');
  if (changes.discount !== undefined && mayBeTheirs(caller, user))
    throw fieldError('discount', 'server:support.ownMoney');
}

/** For a top-up or a package. */
export function requireMayCredit(caller: Caller, user: UserRow): void {
  if (caller.role !== 'admin' && mayBeTheirs(caller, user)) throw new InputError('server:support.ownMoney');
}
