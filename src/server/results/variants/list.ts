import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { variants } from '../../../core/contract/variants.js';
import { translate } from '../../../core/i18n/translate.js';
import { notFound } from '../../platform/errors.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import { requireResult } from '../published/results.js';
import type { VariantReader } from './column-providers.js';
import { queryVariants } from './query.js';
import { Selection } from './selection.js';
import { unassessedWarnings } from './unassessed.js';

export async function listVariants(
  context: VariantReader & Pick<Context, 'language'>,
  input: ParsedInputOf<typeof variants.list>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof variants.list>> {
  const result = await requireResult(context, input.sample_id);
  if (input.project_id && input.project_id !== result.sample.project_id)
    throw notFound('core:notFound.sample', input.sample_id);
  const selection = new Selection(result, input);
  const { count, rows } = await queryVariants(context, result, selection, {
    offset: (input.page - 1) * input.page_size,
    limit: input.page_size,
    ids: input.id === undefined ? undefined : [input.id],
    withTranscripts: input.with_transcripts,
    withCohort: input.calc_project_freq,
    withRank: input.with_rank,
    withPairs: (result.sample.father_id ?? result.sample.mother_id) !== null,
    signal: closed,
  });
  const warnings = [
    ...selection.remarks,
    ...selection.warnings(),
    ...(await unassessedWarnings(context, result, selection.filter)),
  ];
  return {
    count,
    total: result.run.variants_count,
    results: rows,
    project_freq: rows[0]?.project_freq ?? null,
    warnings: warnings.map((warning) => translate(context.language, warning)),
    gene_lists: selection.geneLists,
  };
}
