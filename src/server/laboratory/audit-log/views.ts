import type { AuditEvent } from '../../../core/contract/audit.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context } from '../../platform/requests/handler.js';
import { namesOf, type BareEvent } from './names.js';
import type { EventRow } from './queries.js';
import { sentenceOf } from './sentence.js';

const personOf = (id: number | null, email: string | null) =>
  id === null ? null : { id, email: email ?? '' };

function bareEvent(row: EventRow): BareEvent {
  return {
    id: row.id,
    created: row.created,
    action: row.action,
    operation: row.operation,
    project_id: row.project_id,
    sample_id: row.sample_id,
    user: personOf(row.user_id, row.user_email),
    acting_user: personOf(row.acting_user_id, row.acting_user_email),
    is_local: row.is_local === 1,
    details: { ...fromJson(row.details), ...(row.input && fromJson(row.input)) },
  };
}

/** They name samples and projects, so give it only events whose subjects the caller may see. */
export async function eventViews(
  { db, language }: Pick<Context, 'db' | 'language'>,
  rows: EventRow[],
): Promise<AuditEvent[]> {
  const events = rows.map(bareEvent);
  const names = await namesOf(db, events);
  return events.map((event, at) => {
    const own = names[at] ?? {};
    return {
      ...event,
      project_name: own.project ?? null,
      sample_name: own.sample ?? null,
      description: sentenceOf(event, own, language),
    };
  });
}
