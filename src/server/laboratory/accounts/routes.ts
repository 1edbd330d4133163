import type { accounts } from '../../../core/contract/accounts.js';
import { InputError } from '../../../core/errors.js';
import { recordEvent } from '../../platform/audit/trail.js';
import { requireInPerson } from '../../platform/caller.js';
import { runChange } from '../../platform/database/change.js';
import { fieldError, HttpError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { sendAlreadyRegistered, sendLink } from './letters.js';
import { hashPassword, isPassword } from './passwords.js';
import { requireTemplateChoices } from './template-choices.js';
import { openSession, revokeTokens } from './tokens.js';
import { findByEmail, lockUser, requireUser, updateUser, userView, type UserRow } from './users.js';

/** A session that was left open is not enough to take an account over. */
async function requireOwnPassword(context: Context, password: string): Promise<UserRow> {
  requireInPerson(context.caller);
  const user = await requireUser(context, context.caller.id);
  await context.throttle.admit(['password', user.email]);
  if (!(await isPassword(password, user.password_hash)))
    throw fieldError('current_password', 'server:account.wrongPassword');
  await context.throttle.forgive(['password', user.email]);
  return user;
}

export const accountRoutes: Handlers<typeof accounts> = {
  async login(context, { email, password }, { ip }) {
    await context.throttle.admit(['address', ip], ['password', email]);
    const user = await findByEmail(context.db, email);
    const isCorrect = await isPassword(password, user?.password_hash);
    const attempt = { operation: 'accounts.login', userId: user?.id, details: { ip } };
    if (!isCorrect || !user?.is_active || !user.email_confirmed)
      await recordEvent(context, { ...attempt, action: 'login_failed' });
    if (!user?.is_active || !isCorrect) throw new HttpError(401, 'server:account.loginFailed');
    await context.throttle.forgive(['address', ip], ['password', email]);
    if (!user.email_confirmed) throw new HttpError(403, 'server:account.unconfirmed');
    return runChange(context, async (context) => {
      await recordEvent(context, { ...attempt, action: 'login' });
      return openSession(context, user);
    });
  },

  async logout({ db, caller }) {
    if (caller.tokenId !== null) await db.deleteFrom('tokens').where('id', '=', caller.tokenId).execute();
    return {};
  },

  async loginAs(context, { id }) {
    const { caller } = context;
    if (caller.id === id) throw new InputError('core:session.alreadyThatUser');
    if (caller.actingUserId !== null) throw new InputError('core:session.returnFirst');
    const user = await requireUser(context, id);
    if (user.role === 'admin' && caller.role !== 'admin') throw new InputError('server:account.adminsOnly');
    if (!user.is_active) throw new InputError('server:account.inactive');
    return openSession(context, user, caller.id);
  },

  me: async (context) => userView(context.db, await requireUser(context, context.caller.id)),

  updateMe: (context, { was, ...edits }) =>
    runChange(context, async ({ db }) => {
      const user = await lockUser(db, context.caller.id);
      const changes = changedFields(user, edits, was);
      await requireTemplateChoices(db, changes);
      return userView(db, await updateUser(db, user, changes));
    }),

  async changeEmail(context, { email, current_password }) {
    const user = await requireOwnPassword(context, current_password);
    if (email === user.email) throw fieldError('email', 'server:account.sameEmail');
    await context.throttle.admit(['letter', email]);
    if (await findByEmail(context.db, email)) sendAlreadyRegistered(context, email);
    else await sendLink(context, 'confirm', user.id, email);
    await revokeTokens(context.db, user.id, 'sessions');
    return {};
  },

  async changePassword(context, { current_password, password }) {
    const user = await requireOwnPassword(context, current_password);
    const password_hash = await hashPassword(password);
    await runChange(context, async ({ db }) => {
      await updateUser(db, user, { password_hash });
      await db.deleteFrom('mailed_tokens').where('user_id', '=', user.id).execute();
      await revokeTokens(db, user.id, 'sessions', context.caller.tokenId);
    });
    return {};
  },
};
