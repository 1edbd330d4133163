import type { work } from '../../../core/contract/work.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listAssignees, listCases } from './queries.js';
import { planCase } from './rules.js';
import { caseView, caseViews, personView } from './views.js';

export const workRoutes: Handlers<typeof work> = {
  async list(context, input) {
    const { count, rows } = await listCases(context, input);
    return { count, results: await caseViews(context, rows, input.utc_offset) };
  },
  async assignees(context, { sample_ids }) {
    const results = (await listAssignees(context, sample_ids)).map(personView);
    return { count: results.length, results };
  },
  get: (context, { id, utc_offset }) => caseView(context, id, utc_offset),
  async plan(context, { id, utc_offset, was, ...plan }) {
    await planCase(context, id, plan, was);
    return caseView(context, id, utc_offset);
  },
  planMany: (context, { ids, seen, ...plan }) =>
    forEachItem(context, ids, 'work:someNotPlanned', (id) => planCase(context, id, plan, seen?.[id])),
};
