// Whether the run's no-template controls show that the sample's DNA is its own.
import type { SampleRow } from '../../laboratory/access/samples.js';
import { formerValues, runsOf } from '../../laboratory/samples/former-values.js';
import type { Database } from '../../platform/database/open.js';
import { fromJson } from '../../platform/database/values.js';
import { EVERY_STATUS, type Point } from './point.js';

export const CONTROL_HAS_DNA = 'signing:control.hasDna';

/** Among the projects of one owner, with those that were deleted or have since been called something else. */
function controlsOf(db: Database, sample: SampleRow, run: string) {
  const owner = db.selectFrom('projects').select('owner_id').where('id', '=', sample.project_id);
  const former = db
    .selectFrom('former_values')
    .select('sample_id')
    .where((eb) => eb.and({ field: 'control_of', value: run }));
  return db
    .selectFrom('samples')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .leftJoin('annotation_runs', 'annotation_runs.id', 'samples.annotation_run_id')
    .leftJoin('analyses', 'analyses.id', 'annotation_runs.analysis_id')
    .select(['samples.id', 'samples.deleted', 'analyses.qc_summary'])
    .where('projects.owner_id', '=', owner)
    .where('samples.id', '!=', sample.id)
    .where((eb) =>
      eb.or([eb.and({ 'samples.is_control': 1, 'samples.run': run }), eb('samples.id', 'in', former)]),
    )
    .execute();
}

async function runPoints(db: Database, sample: SampleRow, run: string): Promise<Point[]> {
  const controls = await controlsOf(db, sample, run);
  const judged = controls.flatMap(({ qc_summary }) => (qc_summary ? fromJson(qc_summary) : []));
  // One that was deleted unanalysed is a mistake put right, if another control has taken its place.
  const isAwaited = controls.some(
    ({ qc_summary, deleted }) => !qc_summary && (!deleted || judged.length === 0),
  );
  const hasDna = judged.some(({ is_empty }) => !is_empty);
  if (!hasDna && !isAwaited) return [];
  const key = hasDna ? CONTROL_HAS_DNA : 'signing:control.notAnalysed';
  return [{ kind: 'control', subject: run, level: 'limitation', text: { key, params: { run } } }];
}

export async function controlPoints(db: Database, sample: SampleRow): Promise<Point[]> {
  if (sample.is_control)
    return [
      {
        kind: 'is_control',
        level: 'contradiction',
        text: { key: 'signing:control.itself' },
        statuses: EVERY_STATUS,
      },
    ];
  const points: Point[] = [];
  if ((await formerValues(db, sample.id, 'control_of')).length > 0)
    points.push({ kind: 'was_control', level: 'limitation', text: { key: 'signing:control.formerly' } });
  for (const run of await runsOf(db, sample)) points.push(...(await runPoints(db, sample, run)));
  return points;
}
