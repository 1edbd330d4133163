import type { apiTokens } from '../../../core/contract/accounts.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listApiTokens } from './queries.js';
import { createApiToken, revokeApiToken } from './rules.js';

export const apiTokenRoutes: Handlers<typeof apiTokens> = {
  list: listApiTokens,
  create: createApiToken,
  async revoke(context, { id }) {
    await revokeApiToken(context, id);
    return {};
  },
};
