// What people have said about a sample, apart from any analysis.
import type { Updateable } from 'kysely';
import type { Consent } from '../../../core/contract/patient.js';
import { otherFindingSchema, remarksSchema, type Review } from '../../../core/contract/reports.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { loadPhenotypes } from '../../laboratory/samples/phenotypes.js';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';
import { definedOnly, fromJson } from '../../platform/database/values.js';
import type { AnalysedSample, Result } from '../../results/published/results.js';
import {
  acceptedCriteria,
  loadDecided,
  therapyVerdicts,
  type Decided,
} from '../../review/classification/decisions.js';
import { criteriaOfClass } from '../../review/classification/history.js';
import { consentOf } from '../../review/decisions/withheld.js';
import { conclusionsFor, type Conclusion } from '../../review/mutations/conclusions.js';
import { loadAnswers } from './answers.js';
import type { SavedAnswer } from './reading-tables.js';
import type { FirstSignature, Replaced, ReviewedList } from './tables.js';

interface ReviewNotes extends Pick<Review, 'conclusion' | 'secondary_consent' | 'amendment_reason'> {
  geneLists: ReviewedList[];
  firstSignature: FirstSignature | null;
  replaced: Replaced | null;
}

/** The records are by variant key. */
interface VariantNotes extends Pick<Review, 'variants'> {
  included: { variant_key: string; decided_by: string }[];
  comments: Record<string, string>;
  /** The accepted ACMG criteria as they are printed; where none is, those with which the class was given in another case. */
  criteria: Record<string, string>;
  decided: Record<string, Decided>;
  /** See `therapyVerdicts`. */
  therapyVerdicts: Record<string, string>;
  /** Of the included variants. */
  classes: Record<string, Conclusion>;
}

export interface Notes extends ReviewNotes, VariantNotes, Pick<Review, 'findings'> {
  phenotypes: string[];
  absentPhenotypes: string[];
  consent: Consent;
  answers: SavedAnswer[];
  /** The version that the next signed report will have. */
  version: number;
}

const NO_VARIANT_NOTES: VariantNotes = {
  variants: [],
  included: [],
  comments: {},
  criteria: {},
  decided: {},
  therapyVerdicts: {},
  classes: {},
};

export async function loadReview(db: Database, sampleId: number): Promise<ReviewNotes> {
  const review = await db
    .selectFrom('reviews')
    .selectAll()
    .where('sample_id', '=', sampleId)
    .executeTakeFirst();
  return {
    conclusion: review?.conclusion ?? '',
    secondary_consent: review?.secondary_consent ?? null,
    amendment_reason: review?.amendment_reason ?? null,
    geneLists: review ? fromJson(review.gene_lists) : [],
    replaced: review?.replaced ? fromJson(review.replaced) : null,
    firstSignature: review?.first_signature ? fromJson(review.first_signature) : null,
  };
}

async function loadVariantNotes(db: Database, result: AnalysedSample): Promise<VariantNotes> {
  const ofSample = { sample_id: result.sample.id, assembly: result.analysis.assembly };
  const remarks = await db
    .selectFrom('variant_remarks')
    .selectAll()
    .where((eb) => eb.and(ofSample))
    .orderBy('key_hash')
    .execute();
  const decisions = await db
    .selectFrom('decisions')
    .selectAll()
    .where((eb) => eb.and(ofSample))
    .orderBy('key_hash')
    .execute();
  const included = decisions.flatMap(({ in_report, variant_key, decided_by }) =>
    in_report ? { variant_key, decided_by } : [],
  );
  const keys = included.map(({ variant_key }) => variant_key);
  const decided = [...(await loadDecided(db, result))];
  const classes = await conclusionsFor({ db }, result, keys);
  const criteria = Object.fromEntries(decided.map(([key, verdicts]) => [key, acceptedCriteria(verdicts)]));
  for (const [key, { pathogen_class }] of classes)
    criteria[key] ||= await criteriaOfClass(db, result.sample.project_id, key, pathogen_class);
  return {
    variants: remarks.map((row) => ({
      variant_id: row.variant_key,
      ...remarksSchema.parse(fromJson(row.remarks)),
    })),
    included,
    comments: Object.fromEntries(decisions.map(({ variant_key, comment }) => [variant_key, comment])),
    criteria,
    decided: Object.fromEntries(decided),
    therapyVerdicts: Object.fromEntries(decided.map(([key, verdicts]) => [key, therapyVerdicts(verdicts)])),
    classes: Object.fromEntries(classes),
  };
}

export async function loadNotes(db: Database, sample: SampleRow, result: Result | null): Promise<Notes> {
  const findings = await db
    .selectFrom('other_findings')
    .selectAll()
    .where('sample_id', '=', sample.id)
    .orderBy('id')
    .execute();
  const signed = await db
    .selectFrom('signed_reports')
    .select('id')
    .where('sample_id', '=', sample.id)
    .execute();
  const review = await loadReview(db, sample.id);
  return {
    ...review,
    consent: consentOf(sample, review.secondary_consent),
    absentPhenotypes: (await loadPhenotypes(db, [sample.id], 'absent')).get(sample.id) ?? [],
    ...(result ? await loadVariantNotes(db, { ...result, sample }) : NO_VARIANT_NOTES),
    findings: findings.map(({ id, finding }) => ({ id, ...otherFindingSchema.parse(fromJson(finding)) })),
    phenotypes: (await loadPhenotypes(db, [sample.id])).get(sample.id) ?? [],
    answers: await loadAnswers(db, sample.id),
    version: signed.length + 1,
  };
}

/** Those of other methods, without the secondary ones of a patient who has declined. */
export const shownFindings = ({ findings, consent }: Notes): Notes['findings'] =>
  findings.filter(({ is_secondary }) => !is_secondary || consent !== 'declined');

export async function saveReview(
  db: Database,
  sample_id: number,
  changes: Updateable<Tables['reviews']>,
): Promise<void> {
  const values = { ...definedOnly(changes), sample_id };
  await db
    .insertInto('reviews')
    .values(values)
    .onConflict((conflict) => conflict.column('sample_id').doUpdateSet(values))
    .execute();
}
