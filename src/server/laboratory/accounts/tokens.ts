import { createHash, randomBytes } from 'node:crypto';
import type { Session } from '../../../core/contract/accounts.js';
import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import type { Services } from '../../platform/services.js';
import type { UserRow } from './queries.js';

const HOUR_MS = 3_600_000;
const SESSION_LIFETIME_MS = 30 * 24 * HOUR_MS;
const LOGIN_AS_LIFETIME_MS = 8 * HOUR_MS;

/** Tokens are random, so a fast hash is enough to make a copy of the database useless for logging in. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

export async function openSession(
  services: Pick<Services, 'clock' | 'db'>,
  user: UserRow,
  actingUserId: number | null = null,
  lifetimeMs = actingUserId ? LOGIN_AS_LIFETIME_MS : SESSION_LIFETIME_MS,
): Promise<Session> {
  const accessToken = newToken();
  await services.db
    .insertInto('tokens')
    .values({
      hash: hashToken(accessToken),
      user_id: user.id,
      acting_user_id: actingUserId,
      created: now(services),
      expires: now(services, lifetimeMs),
    })
    .execute();
  return { accessToken, userId: user.id, role: user.role, email: user.email, user_uuid: user.uuid };
}

/** Also ends the sessions that the user has opened in other people's names. */
export async function revokeTokens(
  db: Database,
  userId: number,
  which: 'sessions' | 'all',
  exceptTokenId: number | null = null,
): Promise<void> {
  await db
    .deleteFrom('tokens')
    .where((eb) => eb.or({ user_id: userId, acting_user_id: userId }))
    .where('id', '!=', exceptTokenId ?? 0)
    .$if(which === 'sessions', (query) => query.where('name', 'is', null))
    .execute();
}
