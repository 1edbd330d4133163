import type { Gate } from '../../platform/requests/handler.js';
import { authorise, authoriseSignedUrl } from './caller.js';
import { limitLogInAs } from './log-in-as.js';

export const ACCOUNT_GATE: Gate = {
  async admit(services, endpoint, { url, headers }) {
    if (endpoint.access === 'signed') await authoriseSignedUrl(services, url);
    return authorise(services, endpoint, headers.authorization);
  },
  checkInput: limitLogInAs,
};
