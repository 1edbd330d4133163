import { kindOfRow } from '../../../core/findings/registry.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { requireResult, type AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { requireVariant } from '../../results/variants/query.js';

export async function findForWorksheet(
  context: VariantReader,
  { id, variant_id }: { id: number; variant_id: string },
): Promise<{ result: AnalysedSample; row: VariantRow }> {
  const result = await requireResult(context, id);
  const row = await requireVariant(context, result, variant_id);
  const scheme = kindOfRow(row).scheme(result.sample.type_vc, row);
  // The ACMG criteria read the relatives' genotypes.
  const readsFamily = scheme === 'acmg' || scheme === 'cnv';
  return {
    result,
    row: readsFamily ? await requireVariant(context, result, variant_id, { isPlain: false }) : row,
  };
}
