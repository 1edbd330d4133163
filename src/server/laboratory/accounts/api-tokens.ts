import type { apiTokens } from '../../../core/contract/accounts.js';
import { requireInPerson } from '../../platform/caller.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { notFound } from '../../platform/errors.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { hashToken, newToken } from './tokens.js';

export const apiTokenRoutes: Handlers<typeof apiTokens> = {
  async list({ db, caller }) {
    const results = await db
      .selectFrom('tokens')
      .select(['id', 'name', 'created', 'expires'])
      .where('user_id', '=', caller.id)
      .where('name', 'is not', null)
      .$narrowType<{ name: string }>()
      .orderBy('id', 'desc')
      .execute();
    return { count: results.length, results };
  },

  async create(context, { name, lifetime_days }) {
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
  },

  async revoke({ db, caller }, { id }) {
    const revoked = await db
      .deleteFrom('tokens')
      .where((eb) => eb.and({ id, user_id: caller.id }))
      .where('name', 'is not', null)
      .returning('id')
      .executeTakeFirst();
    if (!revoked) throw notFound('server:account.tokenNotFound', id);
    return {};
  },
};
