import type { cohort, search } from '../../../core/contract/cohort.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { clusterTable } from './cluster.js';
import { screenSamples } from './screening.js';
import { searchOtherSamples, searchVariants } from './search.js';

export const cohortRoutes: Handlers<typeof cohort> = {
  screening: (context, input, { closed }) => screenSamples(context, input, closed),

  cluster: (context, input, { closed }) => clusterTable(context, input, closed),
};

export const searchRoutes: Handlers<typeof search> = {
  variants: (context, input, { closed }) => searchVariants(context, input, closed),

  otherSamples: (context, input, { closed }) => searchOtherSamples(context, input, closed),
};
