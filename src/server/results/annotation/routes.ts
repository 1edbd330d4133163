import type { annotation } from '../../../core/contract/annotation.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { reannotateProject, startReannotation } from './reannotate.js';
import { resolveName } from './resolve.js';

export const annotationRoutes: Handlers<Omit<typeof annotation, 'callCopyNumber'>> = {
  async reannotateSample(context, input) {
    const { job, isNew } = await startReannotation(context, input);
    return { task: taskView(job, context.language), is_new: isNew };
  },

  reannotateProject,

  resolve: resolveName,
};
