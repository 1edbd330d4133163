import type { projects } from '../../core/contract/projects.js';
import { InputError } from '../../core/errors.js';
import { isUniqueViolation } from '../database/open.js';
import { contains, fetchPage, only } from '../database/paging.js';
import { fold, toJson } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import type { Handlers } from '../http/handler.js';
import { findPanel } from '../panels/panels.js';
import { acceptReference } from '../references/choice.js';
import { now } from '../services.js';
import { requireProject, visibleProjects } from './access.js';
import { projectViews, SAMPLES_COUNT } from './views.js';

export const projectRoutes: Handlers<typeof projects> = {
  async list(context, input) {
    let query = visibleProjects(context).selectAll();
    if (input.search) query = query.where(contains('folded', input.search));
    if (input.name) query = query.where('name', '=', input.name);
    if (input.panel) query = query.where('panel_id', 'in', input.panel);
    const sortBy = { id: 'id', name: 'folded', date: 'created', samples_count: SAMPLES_COUNT } as const;
    const { count, rows } = await fetchPage(query, input, sortBy);
    return { count, results: await projectViews(context, rows) };
  },

  get: async (context, { id }) => only(await projectViews(context, [await requireProject(context, id)])),

  async create(context, { name, panel, ...input }) {
    if (panel !== null && !(await findPanel(context, panel))) throw fieldError('panel', 'server:panel.notFound', { id: panel });
    const { choice, reference } = await acceptReference(context, input.reference);
    const project = await context.db
      .insertInto('projects')
      .values({
        owner_id: context.caller.id,
        name,
        folded: fold(name),
        panel_id: panel,
        reference: toJson(choice),
        assembly: reference.assembly,
        created: now(context),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
      .catch((error: unknown) => {
        throw isUniqueViolation(error) ? fieldError('name', 'server:project.nameTaken', { name }) : error;
      });
    return only(await projectViews(context, [project]));
  },

  async share(context, { id, emails }) {
    const { caller } = context;
    const project = await requireProject(context, id);
    if (project.owner_id !== caller.id && caller.role !== 'admin') throw new InputError('server:project.ownerOnly');
    const users = await context.db.selectFrom('users').select('id').where('email', 'in', ['', ...emails]).execute();
    await context.db.transaction().execute(async (db) => {
      await db.deleteFrom('project_shares').where('project_id', '=', id).execute();
      const shares = users.map((user) => ({ project_id: id, user_id: user.id }));
      if (shares.length > 0) await db.insertInto('project_shares').values(shares).execute();
    });
    return only(await projectViews(context, [project]));
  },
};
