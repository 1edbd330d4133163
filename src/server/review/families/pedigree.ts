import type { Sex } from '../../../core/analysis/kinds.js';
import type { Relative } from '../../../core/contract/families.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { loadResults, type AnalysedSample, type Result } from '../../results/published/results.js';

export interface Kin {
  role: Relative['role'];
  sample: SampleRow;
  result: Result | undefined;
}

/** As declared; failing that, as the reads show it. */
export function sexOf({ sample, analysis }: AnalysedSample): Sex {
  return sample.gender === 'unknown' ? fromJson(analysis.qc_summary).inferred_sex : sample.gender;
}

/** The father, the mother and the children, in that order. One in the trash is left out. */
export async function loadKin(scope: Scope, sample: SampleRow): Promise<Kin[]> {
  const rows = await visibleSamples(scope)
    .selectAll()
    .where((eb) =>
      eb.or([
        eb('id', 'in', [sample.father_id ?? 0, sample.mother_id ?? 0]),
        eb('father_id', '=', sample.id),
        eb('mother_id', '=', sample.id),
      ]),
    )
    .orderBy('id')
    .execute();
  if (rows.length === 0) return [];
  const results = await loadResults(
    scope.db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  const roleOf = ({ id }: SampleRow) =>
    id === sample.father_id ? 'father' : id === sample.mother_id ? 'mother' : 'child';
  return (['father', 'mother', 'child'] as const).flatMap((role) =>
    rows
      .filter((row) => roleOf(row) === role)
      .map((row) => ({ role, sample: row, result: results.get(row.annotation_run_id ?? 0) })),
  );
}
