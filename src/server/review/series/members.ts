import type { SampleRow } from '../../laboratory/access/samples.js';
import { patientOf } from '../../laboratory/samples/patient.js';
import type { Database } from '../../platform/database/open.js';
import { loadResults, type AnalysedSample } from '../../results/published/results.js';

export function dateOf(sample: SampleRow): string {
  const { collection_date, admission_date } = patientOf(sample);
  return collection_date ?? admission_date ?? sample.created.slice(0, 10);
}

/** The project's tumour samples that share its patient id or its normal, the earliest first. A failed test is not among them. */
export async function membersOf(db: Database, own: AnalysedSample): Promise<AnalysedSample[]> {
  const { id, project_id, patient_id, normal_id, type_vc } = own.sample;
  if (type_vc !== 'somat') return [];
  const rows = await db
    .selectFrom('samples')
    .selectAll()
    .where((eb) => eb.and({ project_id, type_vc, is_control: 0 }))
    .where((eb) =>
      eb.or([
        ...(patient_id === null ? [] : [eb('patient_id', '=', patient_id)]),
        eb('normal_id', '=', normal_id ?? 0),
      ]),
    )
    .where('id', '!=', id)
    .where('deleted', 'is', null)
    .where('status', '!=', 'error')
    .execute();
  const normals = new Set([normal_id, ...rows.map((row) => row.normal_id)]);
  const results = await loadResults(db, [0, ...rows.flatMap((row) => row.annotation_run_id ?? [])]);
  const others = rows.flatMap((sample) => {
    const result = results.get(sample.annotation_run_id ?? 0);
    return result && !normals.has(sample.id) ? { ...result, sample } : [];
  });
  return [own, ...others].sort(
    (a, b) => dateOf(a.sample).localeCompare(dateOf(b.sample)) || a.sample.id - b.sample.id,
  );
}
