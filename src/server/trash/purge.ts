import { InputError } from '../../core/errors.js';
import { eraseInputs } from '../audit/trail.js';
import type { Database } from '../database/open.js';
import { idsOf } from '../database/paging.js';
import { toJson } from '../database/values.js';
import { isNeededByJob, removeAlignments, removeFile } from '../files/remove.js';
import { jobLogsPrefix } from '../jobs/log.js';
import { signedRunIds } from '../reports/signed-runs.js';
import { now, type Services } from '../services.js';
import { ACTIVE_TASK_STATUSES } from '../../core/contract/jobs.js';

/** The sample's sequencing files that no other sample uses, not even one in the trash. */
function filesOfItsOwn(db: Database, sampleId: number) {
  const usedBy = (isThisSample: boolean) =>
    db
      .selectFrom('samples')
      .leftJoin('sample_files', 'sample_files.sample_id', 'samples.id')
      .select((eb) =>
        eb.fn.coalesce('sample_files.file_id', 'samples.import_file_id', eb.lit(0)).as('file_id'),
      )
      .where('samples.id', isThisSample ? '=' : '!=', sampleId)
      .$if(!isThisSample, (others) => others.where('samples.purged', 'is', null));
  return db
    .selectFrom('files')
    .selectAll()
    .where('status', '=', 'uploaded')
    .where('id', 'in', usedBy(true))
    .where('id', 'not in', usedBy(false))
    .execute();
}

async function removeUnsignedResults(
  { db, storage }: Services,
  sampleId: number,
  signed: number[],
): Promise<void> {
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
  // Files go before their rows, so that a purge that is cut short is finished by the next one.
  for (const run of runs.filter((each) => !kept.includes(each))) {
    await storage.remove(run.storage_prefix);
    await db.deleteFrom('annotation_runs').where('id', '=', run.id).execute();
  }
  for (const analysis of analyses.filter(({ id }) => !kept.some((run) => run.analysis_id === id))) {
    await storage.remove(analysis.storage_prefix);
    await db.deleteFrom('analyses').where('id', '=', analysis.id).execute();
  }
}

/** Frees all that a sample in the trash holds, except its signed reports and the calls behind them. */
export async function purgeSample(services: Services, sampleId: number): Promise<void> {
  const { db, storage } = services;
  const jobs = await db
    .selectFrom('jobs')
    .select(['id', 'uuid', 'status'])
    .where('sample_id', '=', sampleId)
    .execute();
  if (jobs.some((job) => ACTIVE_TASK_STATUSES.some((status) => status === job.status)))
    throw new InputError('server:trash.busy');
  // From here on it shows no result, and is too old to be restored; the housekeeping finishes a purge that is cut short.
  const sample = await db
    .updateTable('samples')
    .set({ annotation_run_id: null, deleted: new Date(0).toISOString() })
    .where('id', '=', sampleId)
    .where((eb) =>
      eb.or([
        eb('deleted', 'is not', null),
        eb('project_id', 'in', eb.selectFrom('projects').select('id').where('deleted', 'is not', null)),
      ]),
    )
    .returning('project_id')
    .executeTakeFirst();
  if (!sample) return;

  for (const file of await filesOfItsOwn(db, sampleId))
    if (!(await isNeededByJob(db, file.storage_key))) await removeFile(services, file);
  const signed = await signedRunIds(db, sampleId);
  await removeUnsignedResults(services, sampleId, signed);
  await removeAlignments(services, sampleId);
  if (signed.length === 0) {
    for (const job of jobs) await storage.remove(jobLogsPrefix(job));
    // The jobs themselves stay, since the ledger names them.
    await db
      .updateTable('jobs')
      .set({ payload: toJson<unknown>(null) })
      .where('sample_id', '=', sampleId)
      .execute();
    for (const table of [
      'decisions',
      'interpretations',
      'sample_phenotypes',
      'reviews',
      'variant_remarks',
      'other_findings',
      'criterion_decisions',
      'alerts',
    ] as const)
      await db.deleteFrom(table).where('sample_id', '=', sampleId).execute();
    await eraseInputs(db, sample.project_id, sampleId);
    await db
      .updateTable('samples')
      .set({ patient: toJson({}), patient_folded: '', patient_id: null, affected: null, tumour_type: null })
      .where('id', '=', sampleId)
      .execute();
  }
  await db
    .updateTable('samples')
    .set({ purged: now(services) })
    .where('id', '=', sampleId)
    .execute();
}

export async function purgeProject(services: Services, projectId: number): Promise<void> {
  const { db } = services;
  const samples = await db
    .selectFrom('samples')
    .select('id')
    .where('project_id', '=', projectId)
    .where('purged', 'is', null)
    .execute();
  for (const { id } of samples) await purgeSample(services, id);
  await eraseInputs(db, projectId, null);
  await db
    .updateTable('projects')
    .set({ purged: now(services) })
    .where('id', '=', projectId)
    .where('deleted', 'is not', null)
    .execute();
}
