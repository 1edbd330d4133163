import type { geneLists } from '../../../core/contract/gene-lists.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readGiven } from '../../results/genes/given.js';
import { listGeneLists, listVersions } from './queries.js';
import { createGeneList, removeGeneList, updateGeneList } from './rules.js';
import { geneListSummary, geneListView, genesView } from './views.js';

export const geneListRoutes: Handlers<typeof geneLists> = {
  async list(context, input) {
    const { count, rows } = await listGeneLists(context, input);
    return { count, results: rows.map((row) => geneListSummary(context, row)) };
  },

  get: (context, { id, version }) => geneListView(context, id, [], version),

  versions: listVersions,

  async check(context, input) {
    const { entries, warnings } = await readGiven(context, input);
    return genesView(context, entries, warnings);
  },

  create: createGeneList,

  update: updateGeneList,

  remove: removeGeneList,
};
