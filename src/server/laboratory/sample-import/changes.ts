// What the rows of a patient table would change in the samples that they name.
import { isSameValue } from '../../../core/contract/edits.js';
import type { ImportRow } from '../../../core/contract/sample-import.js';
import type { SampleTableRow } from '../../../genomics/formats/sample-table.js';
import type { Database } from '../../platform/database/open.js';
import { fold } from '../../platform/database/values.js';
import type { SampleRow } from '../access/samples.js';
import { patientOf } from '../samples/patient.js';
import { familialVariantsOf } from '../samples/pedigree.js';
import { loadPhenotypes } from '../samples/phenotypes.js';

const IDS_PER_QUERY = 1000;

/** By sample id, the fields that a table can set. */
export async function currentValues(
  db: Database,
  samples: Pick<
    SampleRow,
    'id' | 'patient' | 'gender' | 'patient_id' | 'tumour_type' | 'familial_variants'
  >[],
): Promise<Map<number, Record<string, unknown>>> {
  const values = new Map<number, Record<string, unknown>>();
  for (let start = 0; start < samples.length; start += IDS_PER_QUERY) {
    const some = samples.slice(start, start + IDS_PER_QUERY);
    const ids = some.map(({ id }) => id);
    const phenotypes = await loadPhenotypes(db, ids);
    const absent = await loadPhenotypes(db, ids, 'absent');
    for (const sample of some)
      values.set(sample.id, {
        ...patientOf(sample),
        gender: sample.gender,
        patient_id: sample.patient_id,
        tumour_type: sample.tumour_type,
        phenotypes: phenotypes.get(sample.id) ?? null,
        absent_phenotypes: absent.get(sample.id) ?? null,
        familial_variants: sample.familial_variants && familialVariantsOf(sample),
      });
  }
  return values;
}

/** Phenotypes are the same in any order and case. */
const comparable = (value: unknown) =>
  Array.isArray(value) ? [...new Set(value.map((name) => fold(String(name))))].sort() : value;

export function changesTo(
  current: Record<string, unknown> | undefined,
  values: SampleTableRow['values'],
): ImportRow['changes'] {
  return Object.entries(values).flatMap(([field, value]: [string, unknown]) => {
    const earlier = current?.[field] ?? null;
    return value === undefined || isSameValue(comparable(earlier), comparable(value))
      ? []
      : { field, earlier, value };
  });
}
