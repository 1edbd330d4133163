import type { singleSignOn } from '../../../core/contract/single-sign-on.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { finishSignOn, startSignOn, untie } from './rules.js';

export const singleSignOnRoutes: Handlers<typeof singleSignOn> = {
  start: (context, input, { ip }) => startSignOn(context, input, ip),
  finish: (context, input, { ip }) => finishSignOn(context, input, ip),
  async untie(context, { id }) {
    await untie(context, id);
    return {};
  },
};
