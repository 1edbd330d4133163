import type { audit } from '../../../core/contract/audit.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listEvents } from './queries.js';
import { eventViews } from './views.js';

export const auditRoutes: Handlers<Omit<typeof audit, 'case'>> = {
  async list(context, input) {
    const { count, rows } = await listEvents(context, input);
    return { count, results: await eventViews(context, rows) };
  },
};
