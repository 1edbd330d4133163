import type { series } from '../../../core/contract/series.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireResult } from '../../results/published/results.js';
import { seriesOf } from './rules.js';

export const seriesRoutes: Handlers<typeof series> = {
  get: async (context, { id }) => seriesOf(context, await requireResult(context, id)),
};
