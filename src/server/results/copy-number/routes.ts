import { annotation } from '../../../core/contract/annotation.js';
import { taskView } from '../../platform/jobs/views.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { callNow } from './rules.js';

export const copyNumberRoutes: Handlers<Pick<typeof annotation, 'callCopyNumber'>> = {
  async callCopyNumber(context, { ids }) {
    const tasks = await callNow(context, ids);
    return { count: tasks.length, results: tasks.map((task) => taskView(task, context.language)) };
  },
};
