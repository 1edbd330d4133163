import type { apiTokens } from '../../../core/contract/accounts.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { requireInPerson } from '../../platform/caller.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { toJson } from '../../platform/database/values.js';
import { notFound, fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import { requireProjectIds, type Scope } from '../access/projects.js';
import { hashToken, newToken } from '../accounts/tokens.js';

/** The token itself is shown this once: only its hash is kept. */
export async function createApiToken(
  context: Scope & Pick<Context, 'clock'>,
  { name, lifetime_days, actions, project_ids }: ParsedInputOf<typeof apiTokens.create>,
): Promise<OutputOf<typeof apiTokens.create>> {
  requireInPerson(context.caller);
  const projects = project_ids ? await requireProjectIds(context, project_ids) : null;
  if (project_ids && !actions) throw fieldError('actions', 'tokens:needsActions');
  const limits = actions ? { project_ids: projects, actions: [...new Set(actions)] } : null;
  const token = newToken();
  const shown = {
    name,
    created: now(context),
    expires: lifetime_days ? now(context, lifetime_days * DAY_MS) : null,
  };
  const { id } = await context.db
    .insertInto('tokens')
    .values({
      ...shown,
      limits: limits && toJson(limits),
      hash: hashToken(token),
      user_id: context.caller.id,
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return { ...shown, id, limits, token };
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
