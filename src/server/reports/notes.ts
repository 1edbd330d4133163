// What people have said about a sample, apart from any analysis.
import type { Updateable } from 'kysely';
import { remarksSchema, type Remarks, type Review } from '../../core/contract/reports.js';
import type { AnalysedSample } from '../analyses/results.js';
import type { Database } from '../database/open.js';
import { definedOnly, fromJson, toJson } from '../database/values.js';
import { digestOf } from '../digest.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { loadPhenotypes } from '../samples/phenotypes.js';
import { findVariant } from '../variants/query.js';
import { editOpen } from './open-sample.js';
import type { FirstSignature, ReportTables, ReviewedList } from './tables.js';

export interface Notes extends Pick<
  Review,
  'conclusion' | 'secondary_consent' | 'amendment_reason' | 'variants' | 'findings'
> {
  phenotypes: string[];
  geneLists: ReviewedList[];
  included: { variant_key: string; comment: string }[];
  firstSignature: FirstSignature | null;
  /** The version that the next signed report will have. */
  version: number;
}

export async function loadNotes(db: Database, sample_id: number, assembly = ''): Promise<Notes> {
  const review = await db
    .selectFrom('reviews')
    .selectAll()
    .where('sample_id', '=', sample_id)
    .executeTakeFirst();
  const remarks = await db
    .selectFrom('variant_remarks')
    .selectAll()
    .where((eb) => eb.and({ sample_id, assembly }))
    .orderBy('key_hash')
    .execute();
  const findings = await db
    .selectFrom('other_findings')
    .selectAll()
    .where('sample_id', '=', sample_id)
    .orderBy('id')
    .execute();
  const signed = await db
    .selectFrom('signed_reports')
    .select('id')
    .where('sample_id', '=', sample_id)
    .execute();
  return {
    conclusion: review?.conclusion ?? '',
    secondary_consent: review?.secondary_consent ?? null,
    amendment_reason: review?.amendment_reason ?? null,
    geneLists: review ? fromJson(review.gene_lists) : [],
    firstSignature: review?.first_signature ? fromJson(review.first_signature) : null,
    variants: remarks.map((row) => ({ variant_id: row.variant_key, ...fromJson(row.remarks) })),
    findings: findings.map(({ id, finding }) => ({ id, ...fromJson(finding) })),
    phenotypes: (await loadPhenotypes(db, [sample_id])).get(sample_id) ?? [],
    included: await db
      .selectFrom('decisions')
      .select(['variant_key', 'comment'])
      .where((eb) => eb.and({ sample_id, assembly, in_report: 1 }))
      .orderBy('key_hash')
      .execute(),
    version: signed.length + 1,
  };
}

export async function saveReview(
  db: Database,
  sample_id: number,
  changes: Updateable<ReportTables['reviews']>,
): Promise<void> {
  const values = { ...definedOnly(changes), sample_id };
  await db
    .insertInto('reviews')
    .values(values)
    .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(values))
    .execute();
}

/** Changes only what is given. */
export async function saveRemarks(
  context: Context,
  result: AnalysedSample,
  variant_key: string,
  changes: Partial<Remarks>,
): Promise<void> {
  if (!(await findVariant(context, result, variant_key)))
    throw fieldError('variant_id', 'core:notFound.variant', { id: variant_key });
  const identity = {
    sample_id: result.sample.id,
    assembly: result.analysis.assembly,
    key_hash: digestOf(variant_key),
  };
  await editOpen(context, result.sample.id, async (db) => {
    const earlier = await db
      .selectFrom('variant_remarks')
      .select('remarks')
      .where((eb) => eb.and(identity))
      .executeTakeFirst();
    const remarks = toJson(
      remarksSchema.parse({ ...(earlier && fromJson(earlier.remarks)), ...definedOnly(changes) }),
    );
    await db
      .insertInto('variant_remarks')
      .values({ ...identity, variant_key, remarks })
      .onConflict((conflict) =>
        conflict.columns(['sample_id', 'assembly', 'key_hash']).doUpdateSet({ remarks }),
      )
      .execute();
  });
}
