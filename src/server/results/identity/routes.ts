import type { identity } from '../../../core/contract/identity.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { checkIdentity } from './rules.js';

export const identityRoutes: Handlers<typeof identity> = {
  check: (context, input, { closed }) => checkIdentity(context, input, closed),
};
