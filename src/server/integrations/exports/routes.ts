import { audit } from '../../../core/contract/audit.js';
import type { exportJobs } from '../../../core/contract/exports.js';
import { requireSample } from '../../laboratory/access/samples.js';
import type { Handler, Handlers } from '../../platform/requests/handler.js';
import { downloadCase } from './case-file.js';
import { listExports, requireExport } from './queries.js';
import { downloadExport, removeExport, startExport } from './rules.js';
import { exportView, exportViews } from './views.js';

export const exportRoutes: Handlers<typeof exportJobs> = {
  async list(context, input) {
    const { count, rows } = await listExports(context, input);
    return { count, results: await exportViews(context, rows) };
  },
  get: async (context, { id }) => exportView(context, await requireExport(context, id)),
  create: async (context, request) => exportView(context, await startExport(context, request)),
  async remove(context, { id }) {
    await removeExport(context, await requireExport(context, id));
    return {};
  },
  download: async (context, { id }) => downloadExport(context, await requireExport(context, id)),
};

export const exportCase: Handler<typeof audit.case> = async (context, { id }) =>
  downloadCase(context, await requireSample(context, id));
