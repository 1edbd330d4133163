import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { audit } from '../../../core/contract/audit.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage, within } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import type { Services } from '../../platform/services.js';

export type EventRow = Selectable<Tables['audit_events']> & {
  input: Tables['audit_inputs']['input'] | null;
};

export const selectEvents = (db: Database): SelectQueryBuilder<Tables, 'audit_events', EventRow> =>
  db
    .selectFrom('audit_events')
    .selectAll()
    .select((eb) =>
      eb.selectFrom('audit_inputs').select('input').whereRef('event_id', '=', 'audit_events.id').as('input'),
    );

export function listEvents(
  context: Pick<Services, 'clock' | 'db'>,
  input: ParsedInputOf<typeof audit.list>,
): Promise<{ count: number; rows: EventRow[] }> {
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
  return fetchPage(query, input, { id: 'id' });
}
