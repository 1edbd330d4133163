import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { AnalysedSample } from '../../results/published/results.js';

/** The keys of the sample's variants that another method did not confirm, whether or not they are in the report. */
export async function refutedKeys(db: Database, { sample, analysis }: AnalysedSample): Promise<string[]> {
  const marked = await db
    .selectFrom('variant_remarks')
    .select(['variant_key', 'remarks'])
    .where((eb) => eb.and({ sample_id: sample.id, assembly: analysis.assembly }))
    .execute();
  return marked
    .filter(({ remarks }) => fromJson(remarks).confirmation === 'not_confirmed')
    .map(({ variant_key }) => variant_key);
}
