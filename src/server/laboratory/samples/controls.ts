import type { QcSummary, QcVerdict } from '../../../core/analysis/qc.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import type { SampleRow } from '../access/samples.js';

/**
 * By sample id: whether the no-template controls of its sequencing run were empty. A sample is left out if its run
 * has no analysed control. A run is known by its name among the projects of one owner.
 */
export async function runControls(db: Database, samples: SampleRow[]): Promise<Map<number, 'pass' | 'fail'>> {
  const inRuns = samples.filter(({ run, is_control }) => run !== null && is_control === 0);
  if (inRuns.length === 0) return new Map();
  const controls = await db
    .selectFrom('samples as control')
    .innerJoin('annotation_runs', 'annotation_runs.id', 'control.annotation_run_id')
    .innerJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .innerJoin('projects as own', 'own.id', 'control.project_id')
    .innerJoin('projects as served', 'served.owner_id', 'own.owner_id')
    .select(['control.run', 'served.id as project_id', 'analyses.qc_summary'])
    .where('control.is_control', '=', 1)
    .where('control.deleted', 'is', null)
    .where('own.deleted', 'is', null)
    .where('control.run', 'in', [...new Set(inRuns.map(({ run }) => run))])
    .where(
      'served.id',
      'in',
      idsOf(inRuns, ({ project_id }) => project_id),
    )
    .execute();
  return new Map(
    inRuns.flatMap(({ id, run, project_id }) => {
      const own = controls.filter((control) => control.run === run && control.project_id === project_id);
      if (own.length === 0) return [];
      return [[id, own.every(({ qc_summary }) => fromJson(qc_summary).is_empty) ? 'pass' : 'fail']];
    }),
  );
}

/** A result is never rewritten, so a control's warning is added to its verdict when it is shown. */
export function verdictInRun({ verdict }: QcSummary, control: 'pass' | 'fail' | undefined): QcVerdict | null {
  return control === 'fail' && verdict !== 'fail' ? 'warn' : verdict;
}
