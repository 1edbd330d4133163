import type { Session } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { singleSignOn } from '../../../core/contract/single-sign-on.js';
import { InputError } from '../../../core/errors.js';
import { recordEvent } from '../../platform/audit/trail.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { fromJson, toJson } from '../../platform/database/values.js';
import { HttpError } from '../../platform/errors.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { findByEmail, lockUser, requireUser, type UserRow } from '../accounts/queries.js';
import { updateUser } from '../accounts/save.js';
import { hashToken, newToken, openSession, revokeTokens } from '../accounts/tokens.js';
import { askProvider, readAnswer, type Checks, type Identity } from './provider.js';

const ATTEMPT_MS = 15 * 60_000;
/** A working day. Someone whom the provider has blocked is out by the next. */
const SESSION_MS = 12 * 3_600_000;

export async function startSignOn(
  services: Services,
  input: ParsedInputOf<typeof singleSignOn.start>,
  ip: string,
): Promise<ReplyOf<typeof singleSignOn.start>> {
  await services.throttle.admit(['address', ip]);
  const { url, checks } = await askProvider(services, input);
  const login_token = newToken();
  await services.db
    .insertInto('sign_on_attempts')
    .values({ hash: hashToken(login_token), checks: toJson(checks), expires: now(services, ATTEMPT_MS) })
    .execute();
  return { url, login_token };
}

async function useUpAttempt(services: Pick<Services, 'clock' | 'db'>, token: string): Promise<Checks> {
  const attempt = await services.db
    .deleteFrom('sign_on_attempts')
    .where('hash', '=', hashToken(token))
    .where('expires', '>', now(services))
    .returning('checks')
    .executeTakeFirst();
  if (!attempt) throw new HttpError(401, 'sso:expired');
  return fromJson(attempt.checks);
}

/** No account is ever made here, and no role is taken from the provider. */
async function accountOf(
  { db }: Pick<Services, 'db'>,
  { issuer, subject, verifiedEmail }: Identity,
): Promise<UserRow> {
  const tie = await db
    .selectFrom('sign_on_identities')
    .select('user_id')
    .where((eb) => eb.and({ issuer, subject }))
    .executeTakeFirst();
  if (tie) return requireUser({ db }, tie.user_id);
  if (!verifiedEmail) throw new HttpError(401, 'sso:unverified');
  const user = await findByEmail(db, verifiedEmail);
  if (!user) throw new HttpError(401, 'sso:noAccount', { email: verifiedEmail });
  return user;
}

/** Call it with the user locked. */
async function tie(
  services: Pick<Services, 'clock' | 'db'>,
  user: UserRow,
  { issuer, subject }: Identity,
): Promise<void> {
  const { db } = services;
  const earlier = await db
    .selectFrom('sign_on_identities')
    .select('subject')
    .where((eb) => eb.and({ issuer, user_id: user.id }))
    .executeTakeFirst();
  if (earlier?.subject === subject) return;
  if (earlier) throw new HttpError(401, 'sso:tiedToAnother', { email: user.email });
  await db
    .insertInto('sign_on_identities')
    .values({ issuer, subject, user_id: user.id, created: now(services) })
    .execute();
  // Anyone could have registered an address that was never confirmed, and chosen that password.
  if (!user.email_confirmed) await updateUser(db, user, { email_confirmed: 1, password_hash: null });
  await recordEvent(services, {
    action: 'changed',
    operation: 'singleSignOn.tie',
    userId: user.id,
    details: { issuer, subject },
  });
}

export async function finishSignOn(
  services: Services,
  { login_token, answer }: ParsedInputOf<typeof singleSignOn.finish>,
  ip: string,
): Promise<Session> {
  const checks = await useUpAttempt(services, login_token);
  // As much as is known of the login by the time that it succeeds or fails.
  const event: { operation: string; userId?: number; details: object } = {
    operation: 'singleSignOn.finish',
    details: { ip },
  };
  try {
    const identity = await readAnswer(services, answer, checks);
    event.details = { ip, issuer: identity.issuer, subject: identity.subject };
    const { id } = await accountOf(services, identity);
    event.userId = id;
    await services.throttle.forgive(['address', ip]);
    return await runChange(services, async (services) => {
      const user = await lockUser(services.db, id);
      if (!user.is_active) throw new HttpError(401, 'sso:blocked');
      await tie(services, user, identity);
      await recordEvent(services, { ...event, action: 'login' });
      return openSession(services, user, null, SESSION_MS);
    });
  } catch (error) {
    await recordEvent(services, { ...event, action: 'login_failed' });
    throw error;
  }
}

export function untie(services: Pick<Services, 'db'>, id: number): Promise<void> {
  return runChange(services, async ({ db }) => {
    const { email } = await requireUser({ db }, id);
    const ties = await db
      .deleteFrom('sign_on_identities')
      .where('user_id', '=', id)
      .returning('issuer')
      .execute();
    if (ties.length === 0) throw new InputError('sso:notTied', { email });
    await revokeTokens(db, id, 'sessions');
  });
}
