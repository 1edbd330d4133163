import type { classification } from '../../../core/contract/classification.js';
import { kindOfRow } from '../../../core/findings/registry.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { requireVariant } from '../../results/variants/query.js';
import { classify } from './classify.js';
import { saveDecided } from './decisions.js';
import { worksheetOf } from './worksheet.js';

async function lookUp(context: Context, { id, variant_id }: { id: number; variant_id: string }) {
  const result = await requireResult(context, id);
  const row = await requireVariant(context, result, variant_id);
  // The ACMG criteria read the relatives' genotypes.
  const readsFamily = kindOfRow(row).scheme(result.sample.type_vc) === 'acmg';
  return {
    result,
    row: readsFamily ? await requireVariant(context, result, variant_id, { isPlain: false }) : row,
  };
}

export const classificationRoutes: Handlers<typeof classification> = {
  async get(context, input) {
    const { result, row } = await lookUp(context, input);
    return worksheetOf(context, result, row);
  },

  async decide(context, input) {
    const { result, row } = await lookUp(context, input);
    await saveDecided(context, result, row, input.criteria, input.was);
    return worksheetOf(context, result, row);
  },

  async classify(context, input) {
    const { result, row } = await lookUp(context, input);
    await classify(context, result, row, input);
    return worksheetOf(context, result, row);
  },
};
