import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { TRASH_DAYS, type trash, type TrashKind } from '../../../core/contract/trash.js';
import { InputError } from '../../../core/errors.js';
import {
  accessibleProjects,
  requireOwner,
  requireProject,
  visibleProjects,
} from '../../laboratory/access/projects.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { namesakeOf } from '../../laboratory/samples/names.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { unwatched } from '../../platform/database/watch.js';
import { notFound } from '../../platform/errors.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import { beginPurge, finishPurges } from './purge.js';

/** What the caller could see before it was deleted. A deleted project's samples come and go with it. */
function trashed(context: Context, kind: TrashKind) {
  const projects = accessibleProjects(context).select([
    'id',
    'name',
    'folded',
    'deleted',
    'purged',
    'id as project_id',
    'name as project_name',
    'folded as patient_folded',
  ]);
  const samples = context.db
    .selectFrom('samples')
    .select(['id', 'name', 'folded', 'deleted', 'purged', 'project_id', 'patient_folded'])
    .select((eb) =>
      eb
        .selectFrom('projects')
        .select('projects.name')
        .whereRef('projects.id', '=', 'samples.project_id')
        .$asScalar()
        .as('project_name'),
    )
    .where('project_id', 'in', visibleProjects(context).select('projects.id'));
  return context.db
    .selectFrom(kind === 'projects' ? projects.as('items') : samples.as('items'))
    .select(['id', 'name', 'project_id', 'project_name', 'deleted'])
    .where('deleted', '>', now(context, -TRASH_DAYS * DAY_MS))
    .where('purged', 'is', null)
    .$narrowType<{ deleted: string }>();
}

async function requireTrashed(context: Context, kind: TrashKind, id: number) {
  const item = await trashed(context, kind).where('id', '=', id).executeTakeFirst();
  if (!item) throw notFound('server:trash.notFound', id);
  if (kind === 'projects') context.accessed.projects.add(id);
  else context.accessed.samples.set(id, item.project_id);
  return item;
}

async function moveToTrash(context: Context, kind: TrashKind, id: number): Promise<void> {
  const { db } = context;
  if (kind === 'projects') requireOwner(context, await requireProject(context, id));
  else await requireSample(context, id);
  await db
    .updateTable(kind)
    .set({ deleted: now(context) })
    .where('id', '=', id)
    .execute();
  const samples = db
    .selectFrom('samples')
    .select('id')
    .where(kind === 'projects' ? 'project_id' : 'id', '=', id);
  const jobs = await db
    .selectFrom('jobs')
    .select('id')
    .where('sample_id', 'in', samples)
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .orderBy('id', 'desc')
    .execute();
  for (const job of jobs) await context.jobs.cancel(job.id, context);
}

export const trashRoutes: Handlers<typeof trash> = {
  deleteProject: (context, { id }) => moveToTrash(context, 'projects', id).then(() => ({})),
  deleteSample: (context, { id }) => moveToTrash(context, 'samples', id).then(() => ({})),
  deleteProjects: (context, { ids }) =>
    forEachItem(context, ids, 'core:bulk.notDeleted', (id) => moveToTrash(context, 'projects', id)),
  deleteSamples: (context, { ids }) =>
    forEachItem(context, ids, 'core:bulk.notDeleted', (id) => moveToTrash(context, 'samples', id)),

  async list(context, { kind, search, ...page }) {
    const query = search
      ? trashed(context, kind).where(contains(['folded', 'patient_folded'], search))
      : trashed(context, kind);
    const { count, rows } = await fetchPage(
      query,
      { ordering: '-deleted', ...page },
      { id: 'id', name: 'folded', deleted: 'deleted' },
    );
    return {
      count,
      results: rows.map((row) => ({
        ...row,
        purge_at: new Date(Date.parse(row.deleted) + TRASH_DAYS * DAY_MS).toISOString(),
      })),
    };
  },

  restore: (context, { kind, ids }) =>
    forEachItem(context, ids, 'core:bulk.notRestored', async (id) => {
      const { name, deleted, project_id } = await requireTrashed(context, kind, id);
      if (kind === 'samples' && (await namesakeOf(context, project_id, name)))
        throw new InputError('server:trash.nameTaken', { name });
      const restoring = context.db
        .updateTable(kind)
        .set({ deleted: null })
        .where('id', '=', id)
        .where('deleted', '=', deleted)
        .execute();
      await restoring.catch((error: unknown) => {
        throw isUniqueViolation(error) ? new InputError('server:trash.nameTaken', { name }) : error;
      });
    }),

  async purge(context, { kind, ids }) {
    const outcome = await forEachItem(context, ids, 'core:bulk.notDeleted', async (id) => {
      const { project_id } = await requireTrashed(context, kind, id);
      requireOwner(
        context,
        await accessibleProjects(context).selectAll().where('id', '=', project_id).executeTakeFirstOrThrow(),
      );
      await beginPurge(context, kind, id, (_db, sampleIds) => {
        for (const sampleId of sampleIds) context.accessed.samples.set(sampleId, project_id);
      });
    });
    if (outcome.failed < outcome.results.length)
      await finishPurges({ ...context, db: unwatched(context.db) });
    return outcome;
  },
};
