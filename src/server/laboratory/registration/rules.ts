import type { registration } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { InputError } from '../../../core/errors.js';
import { recordEvent } from '../../platform/audit/trail.js';
import { runChange } from '../../platform/database/change.js';
import type { AnonymousContext } from '../../platform/requests/handler.js';
import { readSiteSettings } from '../../platform/settings/site-settings.js';
import { redeem, sendAlreadyRegistered, sendLink } from '../accounts/letters.js';
import { hashPassword } from '../accounts/passwords.js';
import { findByEmail, type UserRow } from '../accounts/queries.js';
import { insertUser, updateUser } from '../accounts/save.js';
import { revokeTokens } from '../accounts/tokens.js';

/** Someone who never confirmed the address has no claim on it, unless staff have already done something for the account. */
function isClaimed(user: UserRow): boolean {
  return (
    user.email_confirmed === 1 ||
    !user.is_active ||
    user.role !== 'user' ||
    user.organization_id !== null ||
    user.created_by !== null
  );
}

/** The reply is the same whether or not the address is registered. */
export async function register(
  context: AnonymousContext,
  { email, password, first_name, last_name }: ParsedInputOf<typeof registration.register>,
  ip: string,
): Promise<void> {
  if (!(await readSiteSettings(context.db)).registration_open)
    throw new InputError('server:account.registrationClosed');
  await context.throttle.admit(['address', ip], ['letter', email]);
  // Hashed in every case, so that the time of the reply tells nothing either.
  const fields = { first_name, last_name, password_hash: await hashPassword(password) };
  const existing = await findByEmail(context.db, email);
  if (existing && isClaimed(existing)) {
    sendAlreadyRegistered(context, email);
    return;
  }
  await runChange(context, async (context) => {
    const user = existing
      ? await updateUser(context.db, existing, fields)
      : await insertUser(context, { ...fields, email, email_confirmed: 0 });
    await sendLink(context, 'confirm', user.id, email);
  });
}

export function confirmEmail(context: AnonymousContext, token: string): Promise<{ email: string }> {
  return redeem(context, 'confirm', token, async (context, user, email) => {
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
  });
}

export async function resendConfirmation(
  context: AnonymousContext,
  email: string,
  ip: string,
): Promise<void> {
  await context.throttle.admit(['address', ip], ['letter', email]);
  const user = await findByEmail(context.db, email);
  if (user?.is_active && !user.email_confirmed) await sendLink(context, 'confirm', user.id, email);
}

export async function requestPasswordReset(
  context: AnonymousContext,
  email: string,
  ip: string,
): Promise<void> {
  await context.throttle.admit(['address', ip], ['letter', email]);
  const user = await findByEmail(context.db, email);
  if (user?.is_active) await sendLink(context, 'reset', user.id, email);
}

export async function resetPassword(
  context: AnonymousContext,
  { password_reset_token, password }: ParsedInputOf<typeof registration.resetPassword>,
  ip: string,
): Promise<void> {
  await context.throttle.admit(['address', ip]);
  const password_hash = await hashPassword(password);
  await redeem(context, 'reset', password_reset_token, async (context, user) => {
    const { db } = context;
    await updateUser(db, user, { password_hash, email_confirmed: 1 });
    await revokeTokens(db, user.id, 'all');
    await recordEvent(context, {
      action: 'changed',
      operation: 'registration.resetPassword',
      userId: user.id,
    });
  });
}
