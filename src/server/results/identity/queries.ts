import type { Identity } from '../../../genomics/quality/mix-ups.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { loadResults, type Result } from '../published/results.js';

export type IdentitySubject = Identity & { id: number; name: string; result: Result };

export async function analysedSamples(context: Scope, projectId: number): Promise<IdentitySubject[]> {
  const rows = await visibleSamples(context)
    .selectAll()
    .where('project_id', '=', (await requireProject(context, projectId)).id)
    .where('is_control', '=', 0)
    .orderBy('id')
    .execute();
  const results = await loadResults(
    context.db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  // A normal and the tumours that name it are said to be one person's, with or without a patient id.
  const ofNormals = new Map<number | null, string>();
  for (const { normal_id, patient_id } of rows) {
    if (normal_id === null) continue;
    const stated = rows.find(({ id }) => id === normal_id)?.patient_id ?? patient_id;
    ofNormals.set(normal_id, stated ?? ofNormals.get(normal_id) ?? `\0${normal_id}`);
  }
  return rows.flatMap(({ id, name, run, patient_id, normal_id, gender: declaredSex, annotation_run_id }) => {
    const patient = patient_id ?? ofNormals.get(normal_id ?? id) ?? null;
    const result = results.get(annotation_run_id ?? 0);
    if (!result) return [];
    return {
      id,
      name,
      run,
      patient,
      declaredSex,
      inferredSex: fromJson(result.analysis.qc_summary).inferred_sex,
      result,
    };
  });
}
