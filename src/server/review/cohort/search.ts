import type { search } from '../../../core/contract/cohort.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { InputError, VaryaError } from '../../../core/errors.js';
import { formatVariant } from '../../../core/format/variant-cell.js';
import { translate, type Message } from '../../../core/i18n/translate.js';
import { canonicalContig, hasPlace } from '../../../core/variants/variant.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { fromJson } from '../../platform/database/values.js';
import type { Context, ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { withAnnotator } from '../../results/genes/annotators.js';
import { requireResult } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { requireVariant } from '../../results/variants/query.js';
import { findCarriers, searchable, type Group } from './find-carriers.js';
import { soughtEvent, understand } from './search-query.js';

export async function searchVariants(
  context: Context,
  { query, project_ids, ...paging }: ParsedInputOf<typeof search.variants>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof search.variants>> {
  const { home } = context.config;
  for (const id of project_ids ?? []) await requireProject(context, id);
  const samples = await searchable(context)
    .$if(project_ids !== undefined, (all) => all.where('projects.id', 'in', project_ids ?? []))
    .execute();
  const groups = [] as Group[];
  const warnings = [] as Message[];
  const failures = [] as VaryaError[];
  for (const choice of new Set(samples.map(({ reference }) => reference))) {
    const sharing = samples.filter(({ reference }) => reference === choice);
    try {
      const reference = await resolveReference(home, fromJson(choice));
      const meaning = await withAnnotator(context, reference, (annotator) =>
        understand(query, annotator, home),
      );
      groups.push({ samples: sharing, sought: meaning.sought });
      warnings.push(...meaning.warnings);
    } catch (error) {
      if (!(error instanceof VaryaError)) throw error;
      failures.push(error);
      const projects = [...new Set(sharing.map(({ project }) => project))].join(', ');
      warnings.push({
        key: 'review:search.skipped',
        params: { projects, reason: { key: error.key, params: error.params } },
      });
    }
  }
  const [failure] = failures;
  if (failure && groups.length === 0) throw new InputError(failure.key, failure.params);
  const texts = new Set(warnings.map((warning) => translate(context.language, warning)));
  return { ...(await findCarriers(context, groups, paging, closed)), warnings: [...texts] };
}

export async function searchOtherSamples(
  context: VariantReader & Pick<Services, 'clock'>,
  { id, variant_id, ...paging }: ParsedInputOf<typeof search.otherSamples>,
  closed: AbortSignal,
): Promise<ReplyOf<typeof search.otherSamples>> {
  const result = await requireResult(context, id);
  const row = await requireVariant(context, result, variant_id);
  if (!hasPlace(row)) throw new InputError('review:kind.noPlace', { finding: formatVariant(row) });
  const { chrom, pos } = row;
  const samples = await searchable(context)
    .where('projects.assembly', '=', result.analysis.assembly)
    .where('samples.id', '!=', id)
    .execute();
  const sought = [
    soughtEvent(row) ?? { contig: canonicalContig(chrom), start: pos, end: pos, id: variant_id },
  ];
  return { ...(await findCarriers(context, [{ samples, sought }], paging, closed)), warnings: [] };
}
