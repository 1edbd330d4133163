import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { exportJobs } from '../../../core/contract/exports.js';
import { safeFileName } from '../../../core/format/file-name.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { requireSample, visibleSamples } from '../../laboratory/access/samples.js';
import { isOldCase } from '../../laboratory/samples/old-case.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { only } from '../../platform/database/paging.js';
import { fold, fromJson } from '../../platform/database/values.js';
import { fieldError, HttpError, notFound } from '../../platform/errors.js';
import { enqueue } from '../../platform/jobs/queue.js';
import type { Context, FileReply } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { requireResult } from '../../results/published/results.js';
import { Selection } from '../../results/variants/selection.js';
import type { ExportPayload } from './export-task.js';
import type { ExportRow } from './queries.js';

type ExportRequest = ParsedInputOf<typeof exportJobs.create>;

const MAX_SAMPLES = 5000;

/** A sample that is named and has no result is an error: leaving it out would read as "nothing found". */
async function chosenSamples(
  context: Scope & Pick<Services, 'config' | 'geneLists' | 'storage'>,
  { content, sample_ids = [], project_ids = [], filter, columns }: ExportRequest,
) {
  const ids = new Set(sample_ids);
  for (const projectId of project_ids) {
    await requireProject(context, projectId);
    let query = visibleSamples(context)
      .select(['id', 'old_case'])
      .where('project_id', '=', projectId)
      .orderBy('id');
    if (content !== 'samples') query = query.where('annotation_run_id', 'is not', null);
    // An imported case has no report.
    for (const sample of await query.execute())
      if (content !== 'reports' || !isOldCase(sample)) ids.add(sample.id);
  }
  if (ids.size === 0) throw fieldError('sample_ids', 'server:export.nothing');
  if (ids.size > MAX_SAMPLES)
    throw fieldError('sample_ids', 'core:validation.maxItems', { limit: MAX_SAMPLES });
  const samples = [];
  for (const id of ids) {
    const result = content === 'samples' ? undefined : await requireResult(context, id);
    if (content === 'reports' && result && isOldCase(result.sample))
      throw fieldError('sample_ids', 'old-cases:noReport', { name: result.sample.name });
    const selection = result && content === 'variants' ? new Selection(result, { filter }) : undefined;
    await selection?.resolveGenes(context);
    for (const key of columns ?? []) selection?.column('columns', key);
    samples.push({ id, name: (result?.sample ?? (await requireSample(context, id))).name });
  }
  return samples;
}

export async function startExport(context: Context, request: ExportRequest): Promise<ExportRow> {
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

  return runChange(context, async (context) => {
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
}

/** The file holds every sample that it was made from, so its reader must still see them all. */
async function requireItsSamples(context: Scope, { job_id, name }: ExportRow): Promise<void> {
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

export async function downloadExport(
  context: Scope & Pick<Services, 'storage'>,
  row: ExportRow,
): Promise<FileReply> {
  const key = row.storage_key;
  if (!key) throw notFound('server:export.notFound', row.id);
  await requireItsSamples(context, row);
  return {
    type: 'application/octet-stream',
    name: row.name,
    size: row.size ?? undefined,
    open: (range) => context.storage.read(key, range),
  };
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
