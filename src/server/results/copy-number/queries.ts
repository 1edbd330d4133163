import { sql } from 'kysely';
import { biomarkerSettingsSchema } from '../../../core/analysis/biomarkers.js';
import type { Sex } from '../../../core/analysis/kinds.js';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { sexForDepth } from '../../../genomics/copy-number/cohort.js';
import type { TumourBasis } from '../../../pipeline/tumour/assess.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import { familiesOf } from '../../laboratory/samples/pedigree.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import type { StoredCopyNumber } from '../published/tables.js';

export interface CountedResult {
  sampleId: number;
  projectId: number;
  /** Samples are compared only within one organization, or among the own projects of a person who has none. */
  laboratory: string;
  sequencingRun: string | null;
  family: number;
  isOpen: boolean;
  hasFailed: boolean;
  sex: Sex;
  analysisId: number;
  prefix: string;
  annotationRunId: number;
  copyNumber: StoredCopyNumber;
  /** For a tumour: what its result should now be judged by. */
  basis?: TumourBasis;
}

const LATEST_RUN = sql<number>`coalesce(waiting_results.annotation_run_id, samples.annotation_run_id)`;

/** A closed sample's latest result may be one that waits. */
function latestResults(db: Database) {
  return db
    .selectFrom('samples')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .leftJoin('waiting_results', 'waiting_results.sample_id', 'samples.id')
    .innerJoin('annotation_runs', (join) => join.on('annotation_runs.id', '=', LATEST_RUN))
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .where('samples.deleted', 'is', null)
    .where('projects.deleted', 'is', null)
    .where('samples.is_control', '=', 0)
    .where('analyses.count_key', 'is not', null);
}

/** The count keys of these samples, or of every open one. */
export async function countKeysOf(db: Database, sampleIds: number[] | 'open'): Promise<string[]> {
  const all = latestResults(db).select('analyses.count_key').distinct();
  const chosen =
    sampleIds === 'open'
      ? all.where('samples.status', '=', 'open')
      : all.where('samples.id', 'in', [0, ...sampleIds]);
  return (await chosen.execute()).flatMap(({ count_key }) => count_key ?? []);
}

/** Every sample that one panel has read, whoever owns it. */
export async function countedResults(db: Database, countKey: string): Promise<CountedResult[]> {
  const ofPanel = latestResults(db).where('analyses.count_key', '=', countKey);
  const rows = await ofPanel
    .innerJoin('users', 'users.id', 'projects.owner_id')
    .select([
      'samples.id',
      'samples.project_id',
      'samples.run',
      'samples.status',
      'samples.gender',
      'samples.type_vc',
      'samples.patient',
      'projects.owner_id',
      'users.organization_id',
    ])
    .select([
      'analyses.id as analysisId',
      'analyses.storage_prefix',
      'analyses.qc_summary',
      'analyses.panel_id',
      'annotation_runs.id as annotationRunId',
      'annotation_runs.copy_number',
    ])
    .orderBy('analyses.id')
    .execute();
  // Two sisters are joined by a parent who may have been read by another panel, or not at all.
  const people = await db
    .selectFrom('samples')
    .select(['id', 'father_id', 'mother_id', 'patient_id', 'normal_id'])
    .where('project_id', 'in', ofPanel.select('samples.project_id'))
    .execute();
  const families = familiesOf(people);
  const panels = await db
    .selectFrom('panels')
    .select(['id', 'settings'])
    .where('id', 'in', ofPanel.where('samples.type_vc', '=', 'somat').select('analyses.panel_id'))
    .execute();
  const thresholds = new Map(
    panels.map(({ id, settings }) => [id, biomarkerSettingsSchema.parse(fromJson(settings))]),
  );
  return rows.flatMap((row) => {
    if (!row.copy_number) return [];
    const qc = fromJson(row.qc_summary);
    const copyNumber = fromJson(row.copy_number);
    // Its type has been changed since it was analysed.
    if ((row.type_vc === 'somat') !== (copyNumber.basis !== undefined)) return [];
    const sex = sexForDepth(row.gender, qc.inferred_sex);
    return {
      sampleId: row.id,
      projectId: row.project_id,
      laboratory:
        row.organization_id === null ? `user ${row.owner_id}` : `organization ${row.organization_id}`,
      sequencingRun: row.run,
      family: families.get(row.id) ?? row.id,
      isOpen: row.status === 'open',
      hasFailed: row.status === 'error' || qc.verdict === 'fail',
      sex,
      analysisId: row.analysisId,
      prefix: row.storage_prefix,
      annotationRunId: row.annotationRunId,
      copyNumber,
      basis: copyNumber.basis && {
        sex,
        statedPurity: patientOf(row).tumour_purity,
        settings: thresholds.get(row.panel_id ?? 0) ?? copyNumber.basis.settings,
      },
    };
  });
}

/** The projects and sequencing runs that have an analysis under way, each as `batchOf` names it. */
export async function batchesUnderWay(db: Database): Promise<Set<string>> {
  const rows = await db
    .selectFrom('jobs')
    .innerJoin('samples', 'samples.id', 'jobs.sample_id')
    .select(['samples.project_id as projectId', 'samples.run as sequencingRun'])
    .distinct()
    .where('jobs.kind', '=', 'analysis')
    .where('jobs.status', 'in', ACTIVE_TASK_STATUSES)
    .execute();
  return new Set(rows.map(batchOf));
}

export const batchOf = ({
  projectId,
  sequencingRun,
}: Pick<CountedResult, 'projectId' | 'sequencingRun'>): string => `${projectId} ${sequencingRun ?? ''}`;
