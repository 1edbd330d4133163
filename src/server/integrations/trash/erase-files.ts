// Files go before the rows that name them, so that a purge that is cut short is finished by the next one.
import { rm } from 'node:fs/promises';
import { errorCode, InputError } from '../../../core/errors.js';
import { giveWay } from '../../../core/node/give-way.js';
import { attachmentFile, attachmentKey } from '../../laboratory/attachments/content.js';
import type { AttachmentRow } from '../../laboratory/attachments/queries.js';
import { isNeededByJob } from '../../laboratory/files/queries.js';
import { finishRemovals } from '../../laboratory/files/removals.js';
import { removeFile } from '../../laboratory/files/rules.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { fold, fromJson, toJson } from '../../platform/database/values.js';
import { attemptFolder, jobLogsPrefix, jobResultsPrefix, removeKept } from '../../platform/jobs/log.js';
import type { Services } from '../../platform/services.js';
import { signedRunIds } from '../../reporting/reports/signed-runs.js';
import { derivedPrefix } from '../../results/parquet/derived.js';
import { dropAlignments } from '../../results/stored-reads/remove.js';
import type { ExportPayload } from '../exports/export-task.js';
import { removeExport } from '../exports/rules.js';
import type { Traces } from './traces.js';

const NO_PAYLOAD = toJson<unknown>(null);

/** The jobs that were given any of the samples: their own, their validations, and the exports that hold them. */
export async function jobIdsOf(db: Database, sampleIds: number[]): Promise<number[]> {
  const wanted = new Set(sampleIds);
  const own = await db.selectFrom('jobs').select('id').where('sample_id', 'in', sampleIds).execute();
  const validations = await db
    .selectFrom('validations')
    .select('job_id as id')
    .where('sample_id', 'in', sampleIds)
    .execute();
  const exported = await db
    .selectFrom('jobs')
    .select(['id', 'payload'])
    .where('kind', '=', 'export')
    .where('payload', '!=', NO_PAYLOAD)
    .execute();
  const holding = exported.filter(({ payload }) =>
    (fromJson(payload) as ExportPayload).samples.some(({ id }) => wanted.has(id)),
  );
  return idsOf([...own, ...validations, ...holding], ({ id }) => id);
}

async function eraseJobs(services: Services, jobIds: number[]): Promise<void> {
  const { db, storage, config } = services;
  for (const row of await db.selectFrom('exports').selectAll().where('job_id', 'in', jobIds).execute())
    await removeExport(services, row);
  for (const job of await db
    .selectFrom('jobs')
    .select(['uuid', 'attempt', 'kind', 'status'])
    .where('id', 'in', jobIds)
    .execute()) {
    // The folder of an attempt that has just ended may not have been cleared yet.
    for (let attempt = 1; attempt <= job.attempt; attempt++)
      await rm(attemptFolder(config, { ...job, attempt }), { recursive: true, force: true, maxRetries: 3 });
    await removeKept(config, job);
    await storage.remove(jobLogsPrefix(job));
    if (job.kind === 'export' || job.status === 'error') await storage.remove(jobResultsPrefix(job));
  }
  await db
    .updateTable('jobs')
    .set({ payload: NO_PAYLOAD, failure: null, interruption: null })
    .where('id', 'in', jobIds)
    .execute();
}

/** A table that cannot be read cannot be cleared either, and is of no use. */
async function mayHoldPatients(
  services: Pick<Services, 'storage'>,
  table: AttachmentRow,
  traces: Traces,
): Promise<boolean> {
  const { mentions, samples } = traces;
  if (mentions.areIn(table.name)) return true;
  const names = new Set(samples.map(({ folded }) => folded));
  const { readRows } = await import('../../../genomics/decoding/rows.js');
  try {
    const rows = await readRows(await attachmentFile(services, table));
    for (const { cells } of rows) {
      if (mentions.areIn(cells.join(' ')) || cells.some((cell) => names.has(fold(cell)))) return true;
      await giveWay();
    }
    return false;
  } catch (error) {
    if (error instanceof InputError || errorCode(error) === 'ENOENT') return true;
    throw error;
  }
}

/** No row says whom an attached table is about, and one that was only previewed was never imported. So each is read. */
async function removeTables(services: Pick<Services, 'db' | 'storage'>, traces: Traces): Promise<void> {
  const { db, storage } = services;
  for (const table of await db.selectFrom('attachments').selectAll().where('kind', '=', 'table').execute()) {
    if (!(await mayHoldPatients(services, table, traces))) continue;
    const sameContent = await db
      .selectFrom('attachments')
      .select('id')
      .where('sha256', '=', table.sha256)
      .where('id', '!=', table.id)
      .executeTakeFirst();
    if (!sameContent) await storage.remove(attachmentKey(table));
    await db.deleteFrom('attachments').where('id', '=', table.id).execute();
  }
}

/** All but what the samples' own rows and their results hold. */
export async function eraseFiles(services: Services, traces: Traces): Promise<void> {
  const { db } = services;
  const { samples, files } = traces;
  for (const file of files)
    if (!(await isNeededByJob(db, file.storage_key))) await removeFile(services, file);
  const sampleIds = samples.map(({ id }) => id);
  await eraseJobs(services, [
    ...(await jobIdsOf(db, sampleIds)),
    ...idsOf(files, (file) => file.copy_job_id),
  ]);
  await removeTables(services, traces);
}

/** Of a result behind a signed report the calls, QC and coverage stay, and the reads go. */
export async function eraseResults(
  services: Pick<Services, 'clock' | 'config' | 'db' | 'storage'>,
  sampleId: number,
): Promise<void> {
  const { db, storage } = services;
  await runChange(services, (services) => dropAlignments(services, sampleId));
  await finishRemovals(services);
  const signed = await signedRunIds(db, sampleId);
  const analyses = await db
    .selectFrom('analyses')
    .select(['id', 'storage_prefix'])
    .where('sample_id', '=', sampleId)
    .execute();
  const runs = await db
    .selectFrom('annotation_runs')
    .select(['id', 'analysis_id', 'storage_prefix'])
    .where(
      'analysis_id',
      'in',
      idsOf(analyses, ({ id }) => id),
    )
    .execute();
  const kept = runs.filter(({ id }) => signed.includes(id));
  for (const run of runs) {
    const isKept = kept.includes(run);
    await storage.remove(isKept ? derivedPrefix(run.storage_prefix) : run.storage_prefix);
    if (!isKept) await db.deleteFrom('annotation_runs').where('id', '=', run.id).execute();
  }
  for (const { id, storage_prefix } of analyses) {
    if (kept.some((run) => run.analysis_id === id)) continue;
    await storage.remove(storage_prefix);
    await db.deleteFrom('analyses').where('id', '=', id).execute();
  }
}
