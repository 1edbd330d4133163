import type { classification } from '../../../core/contract/classification.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { requireVariant } from '../../results/variants/query.js';
import { classify } from './classify.js';
import { saveDecided } from './decisions.js';
import { worksheetOf } from './worksheet.js';

async function lookUp(context: Context, { id, variant_id }: { id: number; variant_id: string }) {
  const result = await requireResult(context, id);
  // A germline worksheet reads the relatives' genotypes.
  return {
    result,
    row: await requireVariant(context, result, variant_id, { isPlain: result.sample.type_vc === 'somat' }),
  };
}

export const classificationRoutes: Handlers<typeof classification> = {
  async get(context, input) {
    const { result, row } = await lookUp(context, input);
    return worksheetOf(context, result, row);
  },

  async decide(context, input) {
    const { result, row } = await lookUp(context, input);
    await saveDecided(context, result, row.id, input.criteria, input.was);
    return worksheetOf(context, result, row);
  },

  async classify(context, input) {
    const { result, row } = await lookUp(context, input);
    await classify(context, result, row, input);
    return worksheetOf(context, result, row);
  },
};
