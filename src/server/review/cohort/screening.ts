import { screeningRowSchema, type cohort, type ScreeningRow } from '../../../core/contract/cohort.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { resultOf } from '../../results/published/results.js';
import { sampleViews } from '../../results/sample-views/views.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { loadOutcome } from '../interpretation/outcome.js';

const REPORTABLE = {
  filter: 'in_report = true or has ai_review or is known_pathogenic',
  ordering: ['-in_report', 'xMD_relevance', '-worst_impact'],
};

const SHOWN_FINDINGS = 20;

async function findingsOf(
  context: VariantReader & Pick<Context, 'language'>,
  sample: SampleRow,
  signal: AbortSignal,
): Promise<Omit<ScreeningRow, 'sample_id' | 'verdict'>> {
  const result = await resultOf(context, sample);
  if (!result) return { findings: [], findings_count: null, warnings: [] };
  const selection = new Selection(result, REPORTABLE);
  const { count, rows } = await queryVariants(context, result, selection, {
    offset: 0,
    limit: SHOWN_FINDINGS,
    isPlain: true,
    signal,
  });
  const unread: Message[] = selection.warnings().length > 0 ? [{ key: 'review:screening.noSource' }] : [];
  const warnings = [...unread, ...((await loadOutcome(context.db, result))?.reasons ?? [])];
  return {
    findings: screeningRowSchema.shape.findings.parse(rows),
    findings_count: count,
    warnings: warnings.map((warning) => translate(context.language, warning)),
  };
}

export async function screenSamples(
  context: VariantReader & Pick<Context, 'language'>,
  { sample_ids }: ParsedInputOf<typeof cohort.screening>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof cohort.screening>> {
  const rows = await visibleSamples(context).selectAll().where('id', 'in', sample_ids).execute();
  rows.sort((a, b) => sample_ids.indexOf(a.id) - sample_ids.indexOf(b.id));
  const views = await sampleViews(context, rows);
  const results: ScreeningRow[] = [];
  for (const [at, sample] of rows.entries()) {
    context.accessed.samples.set(sample.id, sample.project_id);
    results.push({
      sample_id: sample.id,
      verdict: views[at]?.qc?.verdict ?? null,
      ...(await findingsOf(context, sample, closed)),
    });
  }
  return { count: results.length, results };
}
