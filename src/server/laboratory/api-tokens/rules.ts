import type { apiTokens } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { requireInPerson } from '../../platform/caller.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import { hashToken, newToken } from '../accounts/tokens.js';

/** The token itself is shown this once: only its hash is kept. */
export async function createApiToken(
  context: Pick<Context, 'caller' | 'clock' | 'db'>,
  { name, lifetime_days }: ParsedInputOf<typeof apiTokens.create>,
): Promise<OutputOf<typeof apiTokens.create>> {
  requireInPerson(context.caller);
  const token = newToken();
  const shown = {
    name,
    created: now(context),
    expires: lifetime_days ? now(context, lifetime_days * DAY_MS) : null,
  };
  const { id } = await context.db
    .insertInto('tokens')
    .values({ ...shown, hash: hashToken(token), user_id: context.caller.id })
    .returning('id')
    .executeTakeFirstOrThrow();
  return { ...shown, id, token };
}

export async function revokeApiToken(
  { db, caller }: Pick<Context, 'caller' | 'db'>,
  id: number,
): Promise<void> {
  const revoked = await db
    .deleteFrom('tokens')
    .where((eb) => eb.and({ id, user_id: caller.id }))
    .where('name', 'is not', null)
    .returning('id')
    .executeTakeFirst();
  if (!revoked) throw notFound('server:account.tokenNotFound', id);
}
