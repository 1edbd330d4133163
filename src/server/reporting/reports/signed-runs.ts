import type { Database } from '../../platform/database/open.js';

/** The annotation runs behind a sample's signed reports. A purge keeps them. */
export async function signedRunIds(db: Database, sampleId: number): Promise<number[]> {
  const rows = await db
    .selectFrom('signed_reports')
    .select('annotation_run_id')
    .where('sample_id', '=', sampleId)
    .execute();
  return rows.flatMap((row) => row.annotation_run_id ?? []);
}
