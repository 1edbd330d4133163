import { mayCall, TOKEN_REFUSAL } from '../../../core/contract/token-limits.js';
import { HttpError } from '../../platform/errors.js';
import type { Gate } from '../../platform/requests/handler.js';
import { authorise, authoriseSignedUrl } from './caller.js';
import { limitLogInAs } from './log-in-as.js';

export const ACCOUNT_GATE: Gate = {
  async admit(services, operation, endpoint, { url, headers }) {
    if (endpoint.access === 'signed') await authoriseSignedUrl(services, url);
    const caller = await authorise(services, endpoint, headers.authorization);
    if (caller?.limits && !mayCall(caller.limits, operation))
      throw new HttpError(403, TOKEN_REFUSAL, { operation });
    return caller;
  },
  checkInput: limitLogInAs,
};
