import type { ReadSetIds, Sample } from '../../core/contract/samples.js';
import { filesOfReadSets } from '../../core/fastq/group.js';
import { loadResults, resultFileNames } from '../analyses/results.js';
import { idsOf } from '../database/paging.js';
import { fromJson } from '../database/values.js';
import { digestOf } from '../digest.js';
import type { Context } from '../http/handler.js';
import { selectTasks, taskView } from '../jobs/views.js';
import type { SampleRow } from './access.js';
import { loadReadSets } from './read-sets.js';

/** What of a sample decides its result. When this changes, the result is stale. */
export function sampleDigest({ type_vc, type_hs, gender, is_control }: SampleRow, readSets: ReadSetIds[]): string {
  return digestOf([type_vc, type_hs, gender, is_control, readSets]);
}

export async function sampleViews({ db, language }: Context, rows: SampleRow[]): Promise<Sample[]> {
  const readSets = await loadReadSets(db, rows.map((row) => row.id));
  const results = await loadResults(db, idsOf(rows, (row) => row.annotation_run_id));
  const jobs = await selectTasks(db).where('id', 'in', idsOf(rows, (row) => row.latest_job_id)).execute();
  const tasks = new Map(jobs.map((job) => [job.id, taskView(job, language)]));

  return rows.map((row) => {
    const { id, project_id, name, type_vc, type_hs, gender, run, status, created } = row;
    const read_sets = readSets.get(id) ?? [];
    const result = results.get(row.annotation_run_id ?? 0);
    return {
      ...{ id, project_id, name, type_vc, type_hs, gender, run, status, created, read_sets },
      is_control: row.is_control === 1,
      file_ids: filesOfReadSets(read_sets),
      variants_count: result?.run.variants_count ?? null,
      task: tasks.get(row.latest_job_id ?? 0) ?? null,
      qc: result ? fromJson(result.analysis.qc_summary) : null,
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
