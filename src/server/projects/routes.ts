import type { projects } from '../../core/contract/projects.js';
import { isUniqueViolation } from '../database/open.js';
import { contains, fetchPage, only, within } from '../database/paging.js';
import { fold, toBit, toJson } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import type { Handlers } from '../http/handler.js';
import { setProjectDatabases } from '../mutations/project-databases.js';
import { requirePanelChoice } from '../panels/panels.js';
import { acceptReference } from '../references/choice.js';
import { now } from '../services.js';
import { requireOwner, requireProject, visibleProjects } from './access.js';
import { projectViews, SAMPLES_COUNT } from './views.js';

function explainClash(name: string): (error: unknown) => never {
  return (error) => {
    throw isUniqueViolation(error) ? fieldError('name', 'server:project.nameTaken', { name }) : error;
  };
}

export const projectRoutes: Handlers<typeof projects> = {
  async list(context, input) {
    let query = visibleProjects(context)
      .selectAll()
      .where(within('created', input, context));
    if (input.search) query = query.where(contains('folded', input.search));
    if (input.name) query = query.where('name', '=', input.name);
    if (input.panel) query = query.where('panel_id', 'in', input.panel);
    const sortBy = { id: 'id', name: 'folded', date: 'created', samples_count: SAMPLES_COUNT } as const;
    const { count, rows } = await fetchPage(query, input, sortBy);
    return { count, results: await projectViews(context, rows) };
  },

  get: async (context, { id }) => only(await projectViews(context, [await requireProject(context, id)])),

  async create(context, { name, panel, ...input }) {
    await requirePanelChoice(context, panel);
    const { choice, reference } = await acceptReference(context, input.reference);
    const project = await context.db.transaction().execute(async (db) => {
      const row = await db
        .insertInto('projects')
        .values({
          owner_id: context.caller.id,
          name,
          folded: fold(name),
          panel_id: panel,
          ai: toBit(input.ai),
          reference: toJson(choice),
          assembly: reference.assembly,
          created: now(context),
        })
        .returningAll()
        .executeTakeFirstOrThrow()
        .catch(explainClash(name));
      await setProjectDatabases({ ...context, db }, row, input.categories);
      return row;
    });
    context.reach.projects.add(project.id);
    return only(await projectViews(context, [project]));
  },

  async update(context, { id, name, panel, categories, ai }) {
    const project = await requireProject(context, id);
    if (panel !== project.panel_id) await requirePanelChoice(context, panel);
    const changes = {
      name: name ?? project.name,
      folded: fold(name ?? project.name),
      panel_id: panel === undefined ? project.panel_id : panel,
      ai: ai === undefined ? project.ai : toBit(ai),
    };
    await context.db.transaction().execute(async (db) => {
      await db
        .updateTable('projects')
        .set(changes)
        .where('id', '=', id)
        .execute()
        .catch(explainClash(changes.name));
      if (categories) await setProjectDatabases({ ...context, db }, project, categories);
    });
    return only(await projectViews(context, [{ ...project, ...changes }]));
  },

  async share(context, { id, emails }) {
    const project = await requireProject(context, id);
    requireOwner(context, project);
    const users = await context.db
      .selectFrom('users')
      .select(['id', 'email'])
      .where('email', 'in', ['', ...emails])
      .where('email_confirmed', '=', 1)
      .execute();
    const shares = emails.map((email) => ({
      project_id: id,
      email,
      user_id: users.find((user) => user.email === email)?.id,
    }));
    await context.db.transaction().execute(async (db) => {
      await db
        .deleteFrom('project_shares')
        .where('project_id', '=', id)
        .where('email', 'not in', ['', ...emails])
        .execute();
      // A share that stays keeps its person, even if they have changed their address since.
      if (shares.length > 0)
        await db
          .insertInto('project_shares')
          .values(shares)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
    });
    return only(await projectViews(context, [project]));
  },
};
