import type { Review } from '../../../core/contract/reports.js';
import { useOf } from '../../review/gene-lists/access.js';
import type { Context } from '../../platform/http/handler.js';
import { requireSample } from '../../laboratory/samples/access.js';
import { now } from '../../platform/services.js';
import { gatherReport } from '../signing/open-points.js';
import { recordReading } from '../signing/readings.js';
import { standingSignature } from '../signing/signatures.js';
import { reportSettings, resultOf } from './content.js';
import { loadNotes } from './notes.js';

/** With `isReading`, the caller is taken to have read the draft. The answer to an edit is no reading. */
export async function reviewOf(
  context: Context,
  sampleId: number,
  { isReading = false } = {},
): Promise<Review> {
  const readAt = now(context);
  const sample = await requireSample(context, sampleId);
  const result = await resultOf(context, sample);
  const notes = await loadNotes(context.db, sample, result);
  if (isReading) await recordReading(context, sample, notes, readAt);
  return {
    status: sample.status,
    conclusion: notes.conclusion,
    secondary_consent: notes.secondary_consent,
    amendment_reason: notes.amendment_reason,
    included: notes.included.map(({ variant_key: key }) => ({
      variant_id: key,
      pathogen_class: notes.classes[key]?.pathogen_class ?? 'NOCLASS',
      clinical_relevance: notes.classes[key]?.clinical_relevance ?? null,
      criteria: notes.criteria[key] ?? '',
      conclusion: notes.classes[key]?.conclusion ?? '',
      comment: notes.comments[key] ?? '',
    })),
    variants: notes.variants,
    findings: notes.findings,
    answers: notes.answers.map(({ point, reason, filled_by }) => ({ point, reason, filled_by })),
    gene_lists: notes.geneLists.map(useOf),
    needs_second_reviewer: (await reportSettings(context, sample, result)).second_reviewer,
    first_signature: notes.firstSignature && standingSignature(await gatherReport(context, sample)),
  };
}
