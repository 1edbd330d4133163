// Attaching a database again gives it a new date, so which ones a report was signed on is written down.
import type { Database } from '../../platform/database/open.js';
import { fromJson, toJson } from '../../platform/database/values.js';

/** Call it in the transaction that signs. For a report that has no such note yet, it goes by the dates of attaching. */
export async function signedDatabases(db: Database, reportId: number): Promise<number[]> {
  const noted = await db
    .selectFrom('signed_databases')
    .selectAll()
    .where('report_id', '=', reportId)
    .executeTakeFirst();
  if (noted) return fromJson(noted.database_ids);
  const { sample_id, project_id, created } = await db
    .selectFrom('signed_reports')
    .innerJoin('samples', 'samples.id', 'signed_reports.sample_id')
    .select(['sample_id', 'project_id', 'signed_reports.created'])
    .where('signed_reports.id', '=', reportId)
    .executeTakeFirstOrThrow();
  const databases = await db
    .selectFrom('project_databases')
    .selectAll()
    .where('project_id', '=', project_id)
    .execute();
  const ids = databases
    .filter(({ attached }) => (attached ?? '') <= created)
    .map(({ database_id }) => database_id);
  await db
    .insertInto('signed_databases')
    .values({ sample_id, report_id: reportId, database_ids: toJson(ids) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return ids;
}
