import type { analyses } from '../../../core/contract/samples.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readQuality } from '../published/quality.js';
import { requireResult } from '../published/results.js';
import { removeAlignments } from '../stored-reads/remove.js';
import { readAnalysisLog } from './files.js';
import { startAnalyses, startAnalysis } from './start.js';

export const analysisRoutes: Omit<Handlers<typeof analyses>, 'file'> = {
  async start(context, input) {
    const { job, isNew } = await startAnalysis(context, input);
    return { task: taskView(job, context.language), is_new: isNew };
  },

  startMany: startAnalyses,

  async removeReads(context, { id }) {
    await removeAlignments(context, (await requireResult(context, id)).sample.id);
    return {};
  },

  qc: async (context, { id }) => readQuality(context, await requireResult(context, id)),

  log: readAnalysisLog,
};
