import type { panels } from '../../../core/contract/panels.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listPanels, requirePanel } from './queries.js';
import { editPanel, panelFromBed, removePanel, replacePanel } from './rules.js';
import { savePanel } from './save.js';
import { panelView, panelViews } from './views.js';

export const panelRoutes: Handlers<typeof panels> = {
  async list(context, input) {
    const { count, rows } = await listPanels(context, input);
    return { count, results: await panelViews(context, rows) };
  },
  get: async (context, { id }) => panelView(context, await requirePanel(context, id)),
  create: async (context, input) => panelView(context, await savePanel(context, input)),
  fromBed: async (context, input) => panelView(context, await panelFromBed(context, input)),
  update: (context, input) => replacePanel(context, input.id, () => input),
  edit: editPanel,
  async remove(context, { id }) {
    await removePanel(context, id);
    return {};
  },
};
