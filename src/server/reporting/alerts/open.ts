import { sql, type Selectable } from 'kysely';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';

/** The signed version that answers an alert is the first after the one that it was raised against. */
export const ANSWER_ID = sql<number | null>`(
  select min(later.id) from signed_reports later where later.sample_id = alerts.sample_id and later.id > alerts.report_id
)`;

/** Those that nobody has dismissed, no signed version has answered, and their source has not taken back. */
export function openAlertsOf(db: Database, sampleId: number): Promise<Selectable<Tables['alerts']>[]> {
  return db
    .selectFrom('alerts')
    .selectAll()
    .where('sample_id', '=', sampleId)
    .where('dismissed', 'is', null)
    .where('withdrawn', 'is', null)
    .where(ANSWER_ID, 'is', null)
    .orderBy('id')
    .execute();
}
