import type { Review } from '../../../core/contract/reports.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { useOf } from '../../laboratory/panels/gene-list-source.js';
import { now } from '../../platform/clock.js';
import type { Context } from '../../platform/requests/handler.js';
import { resultOf } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { hiddenKeys } from '../../review/secondary/declined.js';
import { gatherReport } from '../checks/open-points.js';
import { reportSettings } from '../drafts/content.js';
import { loadNotes, shownFindings } from '../drafts/notes.js';
import { subjectOf } from '../drafts/point.js';
import { recordReading } from '../drafts/readings.js';
import { standingSignature } from '../signing/signatures.js';

/** With `isReading`, the caller is taken to have read the draft. The answer to an edit is no reading. */
export async function reviewOf(
  context: VariantReader & Pick<Context, 'clock' | 'language'>,
  sampleId: number,
  { isReading = false } = {},
): Promise<Review> {
  const readAt = now(context);
  const sample = await requireSample(context, sampleId);
  const result = await resultOf(context, sample);
  const notes = await loadNotes(context.db, sample, result);
  if (isReading) await recordReading(context, sample, notes, readAt);
  const hidden = await hiddenKeys(context, result);
  return {
    secondary_choice: notes.consent,
    status: sample.status,
    conclusion: notes.conclusion,
    secondary_consent: notes.secondary_consent,
    amendment_reason: notes.amendment_reason,
    included: notes.included
      .filter(({ variant_key }) => !hidden.has(variant_key))
      .map(({ variant_key: key }) => ({
        variant_id: key,
        pathogen_class: notes.classes[key]?.pathogen_class ?? 'NOCLASS',
        clinical_relevance: notes.classes[key]?.clinical_relevance ?? null,
        criteria: notes.criteria[key] ?? '',
        conclusion: notes.classes[key]?.conclusion ?? '',
        comment: notes.comments[key] ?? '',
      })),
    variants: notes.variants.filter(({ variant_id }) => !hidden.has(variant_id)),
    findings: shownFindings(notes),
    answers: notes.answers
      .filter(({ point }) => !hidden.has(subjectOf(point)))
      .map(({ point, reason, filled_by }) => ({ point, reason, filled_by })),
    gene_lists: notes.geneLists.map(useOf),
    needs_second_reviewer: (await reportSettings(context, sample, result)).second_reviewer,
    first_signature: notes.firstSignature && standingSignature(await gatherReport(context, sample)),
  };
}
