import type { phenotypes } from '../../../core/contract/phenotypes.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listPhenotypes, searchTerms } from './queries.js';
import { createPhenotype, removePhenotype, updatePhenotype } from './rules.js';
import { phenotypeViews } from './views.js';

export const phenotypeRoutes: Handlers<typeof phenotypes> = {
  async list(context, input) {
    const { count, rows } = await listPhenotypes(context, input);
    return { count, results: await phenotypeViews(context, rows) };
  },

  create: createPhenotype,

  update: updatePhenotype,

  remove: removePhenotype,

  terms: searchTerms,
};
