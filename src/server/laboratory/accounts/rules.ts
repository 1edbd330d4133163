import type { accounts, User } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { users } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { definedOnly, toBit } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context } from '../../platform/requests/handler.js';
import { sendLink } from './letters.js';
import { hashPassword } from './passwords.js';
import { firstAdmin, lockUser, type UserRow } from './queries.js';
import { insertUser, updateUser, type UserChanges } from './save.js';
import { requireMayChange, requireMayCreate } from './support.js';
import { requireTemplateChoices } from './template-choices.js';
import { revokeTokens } from './tokens.js';
import { userView } from './views.js';

export function editOwnProfile(
  context: Pick<Context, 'caller' | 'db'>,
  { was, ...edits }: ParsedInputOf<typeof accounts.updateMe>,
): Promise<User> {
  return runChange(context, async ({ db }) => {
    const user = await lockUser(db, context.caller.id);
    const changes = changedFields(user, edits, was);
    await requireTemplateChoices(db, changes);
    return userView(db, await updateUser(db, user, changes));
  });
}

async function changesFrom(
  db: Database,
  edits: Omit<ParsedInputOf<typeof users.update>, 'id' | 'was'>,
): Promise<UserChanges> {
  const { organization, is_active, email_confirmed, ...plain } = edits;
  if (
    organization &&
    !(await db.selectFrom('organizations').select('id').where('id', '=', organization).executeTakeFirst())
  ) {
    throw fieldError('organization', 'server:organization.notFound', { id: organization });
  }
  await requireTemplateChoices(db, edits);
  return definedOnly({
    ...plain,
    organization_id: organization,
    is_active: is_active === undefined ? undefined : toBit(is_active),
    email_confirmed: email_confirmed === undefined ? undefined : toBit(email_confirmed),
  });
}

/** With no password, the person is invited by letter. */
export async function createUser(
  context: Context,
  account: ParsedInputOf<typeof users.create>,
): Promise<UserRow> {
  requireMayCreate(context.caller, account);
  const { email, password, ...profile } = account;
  const password_hash = password === undefined ? null : await hashPassword(password);
  return runChange(context, async (context) => {
    const user = await insertUser(context, {
      // The letter's link is what confirms the address of someone who is invited.
      email_confirmed: toBit(password !== undefined),
      ...(await changesFrom(context.db, profile)),
      email,
      password_hash,
      created_by: context.caller.id,
    });
    if (password === undefined) await sendLink(context, 'invite', user.id, email);
    return user;
  });
}

export async function editUser(
  context: Pick<Context, 'caller' | 'db'>,
  { id, was, ...edits }: ParsedInputOf<typeof users.update>,
): Promise<UserRow> {
  return runChange(context, async ({ db }) => {
    // Two administrators who demote each other at once must not both succeed.
    await db.updateTable('users').set({ role: 'admin' }).where('role', '=', 'admin').execute();
    const user = await lockUser(db, id);
    const current = { ...(await userView(db, user)), organization: user.organization_id };
    const changes = changedFields(current, edits, was);
    requireMayChange(context.caller, user, changes);
    const updated = await updateUser(db, user, await changesFrom(db, changes));
    if (!(await firstAdmin(db))) throw new InputError('server:account.lastAdmin');
    // A session names its role, and a log-in-as session rests on the roles of both people.
    if (changes.role || !updated.is_active)
      await revokeTokens(db, id, updated.is_active ? 'sessions' : 'all');
    return updated;
  });
}
