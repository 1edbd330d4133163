import type { registration } from '../../../core/contract/accounts.js';
import { InputError } from '../../../core/errors.js';
import { recordEvent } from '../../platform/audit/trail.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readSiteSettings } from '../../platform/settings/site-settings.js';
import { redeem, sendAlreadyRegistered, sendLink } from './letters.js';
import { hashPassword } from './passwords.js';
import { revokeTokens } from './tokens.js';
import { findByEmail, insertUser, updateUser } from './users.js';

export const registrationRoutes: Handlers<typeof registration> = {
  async register(context, { email, password, first_name, last_name }, { ip }) {
    const { db } = context;
    if (!(await readSiteSettings(db)).registration_open)
      throw new InputError('server:account.registrationClosed');
    await context.throttle.admit(['address', ip], ['letter', email]);
    // Hashed in every case, so that the time of the reply tells nothing either.
    const fields = { first_name, last_name, password_hash: await hashPassword(password) };
    const existing = await findByEmail(db, email);
    // Someone who never confirmed the address has no claim on it, unless staff have already done something for the account.
    const isClaimed =
      existing &&
      (existing.email_confirmed ||
        !existing.is_active ||
        existing.role !== 'user' ||
        existing.organization_id !== null ||
        existing.created_by !== null);
    if (isClaimed) sendAlreadyRegistered(context, email);
    else {
      const user = existing
        ? await updateUser(db, existing, fields)
        : await insertUser(context, { ...fields, email, email_confirmed: 0 });
      await sendLink(context, 'confirm', user.id, email);
    }
    return {};
  },

  confirmEmail: (context, { email_confirmation_token }) =>
    redeem(context, 'confirm', email_confirmation_token, async (context, user, email) => {
      const { db } = context;
      await updateUser(db, user, { email, email_confirmed: 1 });
      if (email !== user.email) await revokeTokens(db, user.id, 'sessions');
      await recordEvent(context, {
        action: 'changed',
        operation: 'registration.confirmEmail',
        userId: user.id,
        details: { email },
      });
      return { email };
    }),

  async resendConfirmation(context, { email }, { ip }) {
    await context.throttle.admit(['address', ip], ['letter', email]);
    const user = await findByEmail(context.db, email);
    if (user?.is_active && !user.email_confirmed) await sendLink(context, 'confirm', user.id, email);
    return {};
  },

  async requestReset(context, { email }, { ip }) {
    await context.throttle.admit(['address', ip], ['letter', email]);
    const user = await findByEmail(context.db, email);
    if (user?.is_active) await sendLink(context, 'reset', user.id, email);
    return {};
  },

  async resetPassword(context, { password_reset_token, password }, { ip }) {
    await context.throttle.admit(['address', ip]);
    const password_hash = await hashPassword(password);
    return redeem(context, 'reset', password_reset_token, async (context, user) => {
      const { db } = context;
      await updateUser(db, user, { password_hash, email_confirmed: 1 });
      await revokeTokens(db, user.id, 'all');
      await recordEvent(context, {
        action: 'changed',
        operation: 'registration.resetPassword',
        userId: user.id,
      });
      return {};
    });
  },
};
