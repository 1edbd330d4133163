import type { Consent } from '../../../core/contract/patient.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';

export interface Withheld {
  sample_id: number;
  assembly: string;
  variant_key: string;
}

/** Without a choice on the sample, a note of where the consent is recorded is a consent. */
export const consentOf = (sample: Pick<SampleRow, 'patient'>, note: string | null): Consent =>
  patientOf(sample).secondary_choice ?? (note === null ? 'not_asked' : 'given');

/** The variants of these samples that are marked as secondary while no consent is given. */
export async function withheldVariants(db: Database, sampleIds: number[]): Promise<Withheld[]> {
  const marked = await db
    .selectFrom('variant_remarks')
    .innerJoin('samples', 'samples.id', 'variant_remarks.sample_id')
    .leftJoin('reviews', 'reviews.sample_id', 'variant_remarks.sample_id')
    .select([
      'variant_remarks.sample_id',
      'variant_remarks.assembly',
      'variant_key',
      'remarks',
      'patient',
      'secondary_consent',
    ])
    .where('variant_remarks.sample_id', 'in', [0, ...sampleIds])
    .execute();
  return marked.filter(
    (each) => fromJson(each.remarks).is_secondary && consentOf(each, each.secondary_consent) !== 'given',
  );
}

export async function hasConsent(db: Database, sample: SampleRow): Promise<boolean> {
  const review = await db
    .selectFrom('reviews')
    .select('secondary_consent')
    .where('sample_id', '=', sample.id)
    .executeTakeFirst();
  return consentOf(sample, review?.secondary_consent ?? null) === 'given';
}
