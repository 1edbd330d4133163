import type { BulkOutcome } from '../../../core/contract/common.js';
import { ACTIVE_TASK_STATUSES, type Task } from '../../../core/contract/jobs.js';
import type { TrashKind } from '../../../core/contract/trash.js';
import { InputError } from '../../../core/errors.js';
import {
  accessibleProjects,
  requireOwner,
  requireProject,
  type Scope,
} from '../../laboratory/access/projects.js';
import { requireSample } from '../../laboratory/access/samples.js';
import { namesakeOf } from '../../laboratory/samples/names.js';
import { now } from '../../platform/clock.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { unwatched } from '../../platform/database/watch.js';
import { HttpError } from '../../platform/errors.js';
import { startLongCall } from '../../platform/jobs/long-call.js';
import { forEachItem } from '../../platform/requests/bulk.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Pace } from '../../platform/requests/pace.js';
import type { Services } from '../../platform/services.js';
import { beginPurge, finishPurges } from './purge.js';
import { requireTrashed, isPurgeBegun } from './queries.js';

export async function moveToTrash(context: Context, kind: TrashKind, id: number): Promise<void> {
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

export async function restoreFromTrash(
  context: Scope & Pick<Services, 'clock'>,
  kind: TrashKind,
  id: number,
): Promise<void> {
  const { name, deleted, project_id } = await requireTrashed(context, kind, id);
  if (kind === 'samples' && (await namesakeOf(context, project_id, name)))
    throw new InputError('server:trash.nameTaken', { name });
  try {
    await context.db
      .updateTable(kind)
      .set({ deleted: null })
      .where('id', '=', id)
      .where('deleted', '=', deleted)
      .execute();
  } catch (error) {
    throw isUniqueViolation(error) ? new InputError('server:trash.nameTaken', { name }) : error;
  }
}

export async function purgeFromTrash(
  context: Context,
  { kind, ids }: { kind: TrashKind; ids: number[] },
  pace?: Pace,
): Promise<BulkOutcome> {
  const outcome = await forEachItem(context, ids, 'core:bulk.notDeleted', async (id) => {
    if (pace?.isResumed && (await isPurgeBegun(context, kind, id))) return;
    const { project_id } = await requireTrashed(context, kind, id);
    const project = await accessibleProjects(context)
      .selectAll()
      .where('id', '=', project_id)
      .executeTakeFirstOrThrow();
    requireOwner(context, project);
    await beginPurge(context, kind, id, (_db, sampleIds) => {
      for (const sampleId of sampleIds) context.accessed.samples.set(sampleId, project_id);
    });
  });
  // The audit event went with the first step, so the erasing adds none.
  if (outcome.failed < outcome.results.length)
    await finishPurges({ ...context, db: unwatched(context.db) }, pace?.report);
  return outcome;
}

/** The job answers for each item. One with nothing to purge is not started. */
export async function startPurge(context: Context, input: { kind: TrashKind; ids: number[] }): Promise<Task> {
  for (const [at, id] of input.ids.entries())
    try {
      await requireTrashed(context, input.kind, id);
      break;
    } catch (error) {
      if (!(error instanceof HttpError) || at === input.ids.length - 1) throw error;
    }
  return startLongCall(context, 'trash.purge', input);
}
