import type { projects } from '../../../core/contract/projects.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { only } from '../../platform/database/paging.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listProjects } from './queries.js';
import { createProject, shareProject, updateProject } from './rules.js';
import { projectViews } from './views.js';

export const projectRoutes: Handlers<typeof projects> = {
  async list(context, input) {
    const { count, rows } = await listProjects(context, input);
    return { count, results: await projectViews(context, rows) };
  },

  get: async (context, { id }) => only(await projectViews(context, [await requireProject(context, id)])),

  create: createProject,

  update: updateProject,

  share: shareProject,
};
