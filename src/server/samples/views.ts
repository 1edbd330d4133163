import type { ReadSetIds, Sample } from '../../core/contract/samples.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import { loadResults, resultFileNames } from '../analyses/results.js';
import { idsOf } from '../database/paging.js';
import { fromJson } from '../database/values.js';
import { digestOf } from '../digest.js';
import { affectedOf } from '../families/pedigree.js';
import type { Context } from '../http/handler.js';
import { selectTasks, taskView } from '../jobs/views.js';
import type { SampleRow } from './access.js';
import { runControls, verdictInRun } from './controls.js';
import { patientOf } from './patient.js';
import { loadPhenotypes } from './phenotypes.js';
import { loadReadSets } from './read-sets.js';

/** What of a sample decides its result. When this changes, the result is stale. */
export function sampleDigest(
  { type_vc, type_hs, gender, is_control, import_file_id, import_column }: SampleRow,
  readSets: ReadSetIds[],
): string {
  return digestOf([type_vc, type_hs, gender, is_control, readSets, import_file_id, import_column]);
}

export async function sampleViews({ db, language }: Context, rows: SampleRow[]): Promise<Sample[]> {
  const readSets = await loadReadSets(
    db,
    rows.map((row) => row.id),
  );
  const results = await loadResults(
    db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  const jobs = await selectTasks(db)
    .where(
      'id',
      'in',
      idsOf(rows, (row) => row.latest_job_id),
    )
    .execute();
  const tasks = new Map(jobs.map((job) => [job.id, taskView(job, language)]));
  const phenotypes = await loadPhenotypes(
    db,
    idsOf(rows, (row) => row.id),
  );
  const controls = await runControls(db, rows);

  return rows.map((row) => {
    const { id, project_id, name, type_vc, type_hs, gender, run, status, created } = row;
    const read_sets = readSets.get(id) ?? [];
    const result = results.get(row.annotation_run_id ?? 0);
    const qc = result && fromJson(result.analysis.qc_summary);
    const imported =
      row.import_file_id === null ? null : { file_id: row.import_file_id, column: row.import_column };
    return {
      ...{ id, project_id, name, type_vc, type_hs, gender, run, status, created, read_sets },
      ...patientOf(row),
      phenotypes: phenotypes.get(id) ?? [],
      is_control: row.is_control === 1,
      run_control: controls.get(id) ?? null,
      patient_id: row.patient_id,
      ...{
        father_id: row.father_id,
        mother_id: row.mother_id,
        affected: affectedOf(row),
        tumour_type: row.tumour_type,
      },
      imported,
      file_ids: imported ? [imported.file_id] : filesOfReadSets(read_sets),
      variants_count: result?.run.variants_count ?? null,
      task: tasks.get(row.latest_job_id ?? 0) ?? null,
      qc: qc ? { ...qc, verdict: verdictInRun(qc, controls.get(id)) } : null,
      result: result
        ? {
            uuid: result.run.uuid,
            analysis_id: result.analysis.id,
            assembly: result.analysis.assembly,
            panel_name: result.analysis.panel_name,
            profile: result.analysis.profile,
            sources: fromJson(result.run.sources),
            files: resultFileNames(result),
            stale: result.analysis.sample_digest !== sampleDigest(row, read_sets),
            finished: result.run.created,
          }
        : null,
    };
  });
}
