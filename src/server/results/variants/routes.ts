import type { variants } from '../../../core/contract/variants.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../published/results.js';
import { variantsFile } from './download.js';
import { listVariants } from './list.js';
import { Selection } from './selection.js';
import { countClauses, variantStatistics } from './statistics.js';

export const variantRoutes: Handlers<Omit<typeof variants, 'decide'>> = {
  list: (context, input, { closed }) => listVariants(context, input, closed),

  async explain(context, input, { closed }) {
    const result = await requireResult(context, input.sample_id);
    return countClauses(context, result, new Selection(result, input), closed);
  },

  async statistics(context, input, { closed }) {
    const result = await requireResult(context, input.sample_id);
    return variantStatistics(context, result, new Selection(result, input), closed);
  },

  download: (context, input, { closed }) => variantsFile(context, input, closed),
};
