import type { Selectable } from 'kysely';
import { API_PREFIX, type ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Export, exportJobs } from '../../../core/contract/exports.js';
import { hasEnded } from '../../../core/contract/jobs.js';
import { safeFileName } from '../../../core/format/file-name.js';
import { requireProject } from '../../laboratory/access/projects.js';
import { requireSample, visibleSamples } from '../../laboratory/access/samples.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { contains, fetchPage, idsOf, only } from '../../platform/database/paging.js';
import type { Tables } from '../../platform/database/tables.js';
import { fold, fromJson } from '../../platform/database/values.js';
import { fieldError, HttpError, notFound } from '../../platform/errors.js';
import { enqueue } from '../../platform/jobs/queue.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context, Handlers } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireResult } from '../../results/published/results.js';
import { Selection } from '../../results/variants/selection.js';
import type { ExportPayload } from './export-task.js';

type ExportRow = Selectable<Tables['exports']>;
type Request = ParsedInputOf<typeof exportJobs.create>;

const MAX_SAMPLES = 5000;

async function exportViews({ db, language, origin }: Context, rows: ExportRow[]): Promise<Export[]> {
  const jobs = await selectTasks(db)
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.job_id),
    )
    .execute();
  return rows.map(({ id, name, content, created, size, storage_key, job_id }) => {
    const task = taskView(only(jobs.filter((job) => job.id === job_id)), language);
    // The row was read first, and its job may have ended since.
    const isPending = task.status === 'running' || (task.status === 'done' && !storage_key);
    const status = isPending ? 'running' : hasEnded(task) ? (task.status as 'done' | 'error') : 'created';
    const url = storage_key && `${origin}${API_PREFIX}files/exports/${id}/download/`;
    return { id, name, content, created, size, status, url, task };
  });
}

async function requireExport({ db, caller }: Context, id: number): Promise<ExportRow> {
  const row = await db
    .selectFrom('exports')
    .selectAll()
    .where((eb) => eb.and({ id, user_id: caller.id }))
    .executeTakeFirst();
  if (!row) throw notFound('server:export.notFound', id);
  return row;
}

/** The file holds every sample that it was made from, so its reader must still see them all. */
async function requireItsSamples(context: Context, { job_id, name }: ExportRow): Promise<void> {
  const { payload } = await context.db
    .selectFrom('jobs')
    .select('payload')
    .where('id', '=', job_id)
    .executeTakeFirstOrThrow();
  const ids = (fromJson(payload) as ExportPayload | null)?.samples.map(({ id }) => id) ?? [0];
  const visible = await visibleSamples(context).select(['id', 'project_id']).where('id', 'in', ids).execute();
  if (visible.length < ids.length) throw new HttpError(404, 'server:export.noAccess', { name });
  for (const { id, project_id } of visible) context.accessed.samples.set(id, project_id);
}

export async function removeExport(services: Services, row: ExportRow): Promise<void> {
  const { db, storage, jobs } = services;
  await jobs.cancel(row.job_id, services);
  const removed = await db
    .deleteFrom('exports')
    .where('id', '=', row.id)
    .returning('storage_key')
    .executeTakeFirst();
  if (removed?.storage_key) await storage.remove(removed.storage_key);
}

/** A sample that is named and has no result is an error: leaving it out would read as "nothing found". */
async function chosenSamples(
  context: Context,
  { content, sample_ids = [], project_ids = [], filter, columns }: Request,
) {
  const ids = new Set(sample_ids);
  for (const projectId of project_ids) {
    const all = visibleSamples(context)
      .select('id')
      .where('project_id', '=', (await requireProject(context, projectId)).id)
      .orderBy('id');
    for (const { id } of await (
      content === 'samples' ? all : all.where('annotation_run_id', 'is not', null)
    ).execute())
      ids.add(id);
  }
  if (ids.size === 0) throw fieldError('sample_ids', 'server:export.nothing');
  if (ids.size > MAX_SAMPLES)
    throw fieldError('sample_ids', 'core:validation.maxItems', { limit: MAX_SAMPLES });
  const samples = [];
  for (const id of ids) {
    const result = content === 'samples' ? undefined : await requireResult(context, id);
    const selection = result && content === 'variants' ? new Selection(result, { filter }) : undefined;
    await selection?.resolveGenes(context);
    for (const key of columns ?? []) selection?.column('columns', key);
    samples.push({ id, name: (result?.sample ?? (await requireSample(context, id))).name });
  }
  return samples;
}

export const exportRoutes: Handlers<typeof exportJobs> = {
  async list(context, input) {
    let query = context.db.selectFrom('exports').selectAll().where('user_id', '=', context.caller.id);
    if (input.search) query = query.where(contains('folded', input.search));
    const { count, rows } = await fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
    return { count, results: await exportViews(context, rows) };
  },

  get: async (context, { id }) => only(await exportViews(context, [await requireExport(context, id)])),

  async create(context, request) {
    const { caller, language } = context;
    const { content, filter, columns } = request;
    const isTable = content === 'samples' || content === 'variants';
    if (!isTable && (request.format ?? 'zip') !== 'zip')
      throw fieldError('format', 'core:validation.oneOf', { values: 'zip' });
    if (content !== 'variants' && (filter || columns))
      throw fieldError(filter ? 'filter' : 'columns', 'server:export.variantsOnly');
    const samples = await chosenSamples(context, request);
    const format = request.format ?? (isTable ? 'tsv' : samples.length > 1 ? 'zip' : null);
    const subject = samples.length === 1 ? safeFileName(only(samples).name) : `${samples.length}-samples`;
    const about = content === 'reports' ? `${content}.${language}` : content;
    const name = `${subject}.${about}.${now(context).slice(0, 10)}${format ? `.${format}` : ''}`;

    const row = await runChange(context, async (context) => {
      const { db } = context;
      const payload = { userId: caller.id, language, content, format, samples, filter, columns };
      const job = await enqueue(context, { kind: 'export', payload, threads: 0 });
      const values = {
        user_id: caller.id,
        job_id: job.id,
        name,
        folded: fold(name),
        content,
        created: now(context),
      };
      return db.insertInto('exports').values(values).returningAll().executeTakeFirstOrThrow();
    });
    return only(await exportViews(context, [row]));
  },

  remove: async (context, { id }) => removeExport(context, await requireExport(context, id)).then(() => ({})),

  async download(context, { id }) {
    const row = await requireExport(context, id);
    const key = row.storage_key;
    if (!key) throw notFound('server:export.notFound', id);
    await requireItsSamples(context, row);
    return {
      type: 'application/octet-stream',
      name: row.name,
      size: row.size ?? undefined,
      open: (range) => context.storage.read(key, range),
    };
  },
};
