import { sql } from 'kysely';
import type { samples } from '../../core/contract/samples.js';
import { contains, fetchPage, only } from '../database/paging.js';
import type { Handlers } from '../http/handler.js';
import { requireProject } from '../projects/access.js';
import { requireSample, visibleSamples } from './access.js';
import { insertSample, updateSample } from './save.js';
import { sampleViews } from './views.js';

const SORT_BY = {
  id: 'id',
  name: 'folded',
  created: 'created',
  status: 'status',
  type_vc: 'type_vc',
  variants_count: sql`(select variants_count from annotation_runs where annotation_runs.id = samples.annotation_run_id)`,
} as const;

export const sampleRoutes: Handlers<typeof samples> = {
  async list(context, input) {
    let query = visibleSamples(context).selectAll();
    if (input.project_id)
      query = query.where('project_id', '=', (await requireProject(context, input.project_id)).id);
    if (input.ids) query = query.where('id', 'in', input.ids);
    if (input.name) query = query.where('name', '=', input.name);
    if (input.search) query = query.where(contains('folded', input.search));
    const { count, rows } = await fetchPage(query, input, SORT_BY);
    return { count, results: await sampleViews(context, rows) };
  },
  get: async (context, { id }) => only(await sampleViews(context, [await requireSample(context, id)])),
  create: async (context, input) => only(await sampleViews(context, [await insertSample(context, input)])),
  update: async (context, { id, ...edits }) =>
    only(await sampleViews(context, [await updateSample(context, id, edits)])),
};
