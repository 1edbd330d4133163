import { copyNumberSummarySchema } from '../../../core/analysis/copy-number.js';
import type { ReadSetIds, Sample } from '../../../core/contract/samples.js';
import { filesOfReadSets } from '../../../core/fastq/group.js';
import { translator, type Language } from '../../../core/i18n/translate.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { runControls, verdictInRun } from '../../laboratory/samples/controls.js';
import { importedFileIds, importedOf } from '../../laboratory/samples/imported.js';
import { oldCaseOf } from '../../laboratory/samples/old-case.js';
import { namesOfNormals } from '../../laboratory/samples/pairs.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { affectedOf, familialVariantsOf } from '../../laboratory/samples/pedigree.js';
import { loadPhenotypes } from '../../laboratory/samples/phenotypes.js';
import { loadReadSets } from '../../laboratory/samples/read-sets.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import { knownFaultsOf } from '../published/known-faults.js';
import { isForOtherNormal, removalsOfNormals } from '../published/normal.js';
import { ownQualitySummary } from '../published/quality.js';
import { loadResults, resultFileNames, type AnalysedSample, readsRemovedOf } from '../published/results.js';
import { hasOtherInputs } from '../published/sample-digest.js';
import { isForOtherSex } from '../published/sex.js';
import { waitingRunIds } from '../published/waiting.js';

function resultFacts(result: AnalysedSample, language: Language) {
  const { analysis, run } = result;
  return {
    uuid: run.uuid,
    analysis_id: analysis.id,
    assembly: analysis.assembly,
    lift: analysis.lift && fromJson(analysis.lift),
    panel_name: analysis.panel_name,
    normal_id: analysis.normal_id,
    is_paired: analysis.is_paired === 1,
    profile: analysis.profile,
    sources: fromJson(run.sources),
    known_faults: knownFaultsOf(result).map(({ id, remedy }) => ({
      id,
      remedy,
      text: translator(language)(`faults:fault.${id}`),
    })),
    copy_number: run.copy_number && copyNumberSummarySchema.parse(fromJson(run.copy_number)),
    reads_removed: readsRemovedOf(result),
    finished: run.created,
  };
}

async function resultView(
  context: Pick<Context, 'db' | 'language' | 'storage' | 'variants'>,
  result: AnalysedSample,
  readSets: ReadSetIds[],
): Promise<Sample['result']> {
  const { sample, analysis } = result;
  const stale =
    hasOtherInputs(sample, readSets, analysis) ||
    (await isForOtherSex(context, result, sample.gender)) ||
    (await isForOtherNormal(context.db, result, sample));
  return { ...resultFacts(result, context.language), files: resultFileNames(result), stale };
}

export async function sampleViews(
  context: Pick<Context, 'db' | 'language' | 'storage' | 'variants'>,
  rows: SampleRow[],
): Promise<Sample[]> {
  const { db, language } = context;
  const readSets = await loadReadSets(
    db,
    rows.map((row) => row.id),
  );
  const waitingIds = await waitingRunIds(db, rows);
  const results = await loadResults(db, [
    ...idsOf(rows, (row) => row.annotation_run_id),
    ...waitingIds.values(),
  ]);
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
  const absent = await loadPhenotypes(
    db,
    idsOf(rows, (row) => row.id),
    'absent',
  );
  const controls = await runControls(db, rows);
  const normalNames = await namesOfNormals(db, rows);
  const normalRemovals = await removalsOfNormals(db, rows);

  const viewOf = async (row: SampleRow): Promise<Sample> => {
    const { id } = row;
    const read_sets = readSets.get(id) ?? [];
    const found = results.get(row.annotation_run_id ?? 0);
    const result = found && { ...found, sample: row };
    const waiting = results.get(waitingIds.get(id) ?? 0);
    const qc = result && (await ownQualitySummary(context, result));
    const imported = importedOf(row);
    return {
      id,
      project_id: row.project_id,
      name: row.name,
      type_vc: row.type_vc,
      type_hs: row.type_hs,
      gender: row.gender,
      run: row.run,
      status: row.status,
      old_case: oldCaseOf(row),
      created: row.created,
      read_sets,
      ...patientOf(row),
      phenotypes: phenotypes.get(id) ?? [],
      absent_phenotypes: absent.get(id) ?? [],
      familial_variants: familialVariantsOf(row),
      is_control: row.is_control === 1,
      run_control: controls.get(id) ?? null,
      patient_id: row.patient_id,
      father_id: row.father_id,
      mother_id: row.mother_id,
      normal_id: row.normal_id,
      normal_name: normalNames.get(row.normal_id) ?? null,
      normal_reads_removed: normalRemovals.get(row.normal_id) ?? null,
      affected: affectedOf(row),
      tumour_type: row.tumour_type,
      imported,
      file_ids: imported ? importedFileIds(imported) : filesOfReadSets(read_sets),
      variants_count: result?.run.variants_count ?? null,
      task: tasks.get(row.latest_job_id ?? 0) ?? null,
      qc: qc ? { ...qc, verdict: verdictInRun(qc, controls.get(id)) } : null,
      result: result ? await resultView(context, result, read_sets) : null,
      waiting_result: waiting
        ? {
            ...resultFacts({ ...waiting, sample: row }, language),
            variants_count: waiting.run.variants_count,
          }
        : null,
    };
  };
  const views: Sample[] = [];
  for (const row of rows) views.push(await viewOf(row));
  return views;
}
