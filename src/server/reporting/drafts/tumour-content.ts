import { LIKELY_SOMATIC } from '../../../core/filter/presets.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { fromJson } from '../../platform/database/values.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { queryVariants } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';

/** In percent: as stated, else as estimated. */
export function purityOf({ sample, run }: AnalysedSample): number | null {
  const summary = run.copy_number && fromJson(run.copy_number);
  return patientOf(sample).tumour_purity ?? summary?.tumour?.purity?.percent ?? null;
}

/**
 * The share of molecules that would have a change on one copy in every tumour cell: half the purity, else that of the
 * commonest somatic call. Null where nothing shows that the sample holds any tumour.
 */
export async function clonalFractionOf(
  context: VariantReader,
  result: AnalysedSample,
): Promise<number | null> {
  if (result.sample.type_vc !== 'somat') return null;
  const purity = purityOf(result);
  if (purity !== null) return purity / 200;
  // Alone, a call at an inherited variant's fraction is a sign of tumour only once a person has reported it.
  const unpaired = `has ab and filter = PASS and (in_report = true or (flags != probable_germline and ${LIKELY_SOMATIC}))`;
  const filter = result.analysis.is_paired ? 'has ab and filter = PASS' : unpaired;
  const selection = new Selection(result, { filter, ordering: ['-ab'] });
  const { rows } = await queryVariants(context, result, selection, { offset: 0, limit: 1, isPlain: true });
  return rows[0]?.ab ?? null;
}
