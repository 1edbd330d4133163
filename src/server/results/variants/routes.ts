import type { variants } from '../../../core/contract/variants.js';
import { translate } from '../../../core/i18n/translate.js';
import { notFound } from '../../platform/errors.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../published/results.js';
import { downloadVariants } from './download.js';
import { queryVariants } from './query.js';
import { Selection } from './selection.js';
import { countClauses, variantStatistics } from './statistics.js';
import { unassessedWarnings } from './unassessed.js';

export const variantRoutes: Handlers<Omit<typeof variants, 'decide'>> = {
  async list(context, input, { closed }) {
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
  },

  async explain(context, input, { closed }) {
    const result = await requireResult(context, input.sample_id);
    return countClauses(context, result, new Selection(result, input), closed);
  },

  async statistics(context, input, { closed }) {
    const result = await requireResult(context, input.sample_id);
    return variantStatistics(context, result, new Selection(result, input), closed);
  },

  async download(context, input, { closed }) {
    const result = await requireResult(context, input.sample_id);
    const selection = new Selection(result, input);
    await selection.resolveGenes(context);
    return {
      type: input.format === 'tsv' ? 'text/tab-separated-values; charset=utf-8' : 'application/json',
      name: `${result.sample.name}.variants.${input.format}`,
      open: () => downloadVariants(context, result, selection, { ...input, signal: closed }),
    };
  },
};
