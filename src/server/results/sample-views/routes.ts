import type { samples } from '../../../core/contract/samples.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { insertSample, updateSample } from '../../laboratory/samples/save.js';
import { only } from '../../platform/database/paging.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { checkSamples } from './check.js';
import { listSamples } from './queries.js';
import { sampleViews } from './views.js';

export const sampleRoutes: Handlers<typeof samples> = {
  async list(context, input) {
    const { count, rows } = await listSamples(context, input);
    return { count, results: await sampleViews(context, rows) };
  },
  get: async (context, { id }) => only(await sampleViews(context, [await requireSample(context, id)])),
  create: async (context, input) => only(await sampleViews(context, [await insertSample(context, input)])),
  check: checkSamples,
  update: async (context, { id, ...edits }) =>
    only(await sampleViews(context, [await updateSample(context, id, edits)])),
};
