import type { audit } from '../../../core/contract/audit.js';
import { contains, fetchPage, within } from '../../platform/database/paging.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { eventViews, selectEvents } from './views.js';

export const auditRoutes: Handlers<Omit<typeof audit, 'case'>> = {
  async list(context, input) {
    const { user_id, project_id, sample_id, action, search } = input;
    let query = selectEvents(context.db).where(within('created', input, context));
    if (user_id) query = query.where((eb) => eb.or({ user_id, acting_user_id: user_id }));
    if (project_id) query = query.where('project_id', '=', project_id);
    if (sample_id) query = query.where('sample_id', '=', sample_id);
    if (action) query = query.where('action', 'in', action);
    if (search) {
      const named = (table: 'projects' | 'samples') =>
        context.db.selectFrom(table).select('id').where(contains('folded', search));
      query = query.where((eb) =>
        eb.or([
          contains('user_email', search),
          contains('acting_user_email', search),
          eb('project_id', 'in', named('projects')),
          eb('sample_id', 'in', named('samples')),
        ]),
      );
    }
    const { count, rows } = await fetchPage(query, input, { id: 'id' });
    return { count, results: await eventViews(context, rows) };
  },
};
