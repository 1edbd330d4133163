import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';

export interface Withheld {
  sample_id: number;
  assembly: string;
  variant_key: string;
}

/** The variants of these samples that are marked as secondary while no consent is recorded. */
export async function withheldVariants(db: Database, sampleIds: number[]): Promise<Withheld[]> {
  const marked = await db
    .selectFrom('variant_remarks')
    .leftJoin('reviews', 'reviews.sample_id', 'variant_remarks.sample_id')
    .select(['variant_remarks.sample_id', 'assembly', 'variant_key', 'remarks'])
    .where('variant_remarks.sample_id', 'in', [0, ...sampleIds])
    .where('secondary_consent', 'is', null)
    .execute();
  return marked.filter(({ remarks }) => fromJson(remarks).is_secondary);
}

export async function hasConsent(db: Database, sampleId: number): Promise<boolean> {
  const review = await db
    .selectFrom('reviews')
    .select('secondary_consent')
    .where('sample_id', '=', sampleId)
    .executeTakeFirst();
  return (review?.secondary_consent ?? null) !== null;
}
