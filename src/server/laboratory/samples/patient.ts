import { PATIENT_FIELDS, type Patient } from '../../../core/contract/patient.js';
import { fold, fromJson, toJson } from '../../platform/database/values.js';
import type { SampleRow } from '../access/samples.js';

/** What a search for a sample also looks in. */
const SEARCHED = ['internal_id', 'full_name', 'lpu', 'lpu_sample', 'doctor', 'diagnosis'] as const;

export function patientOf(sample: Pick<SampleRow, 'patient'> | undefined): Patient {
  const known = sample ? fromJson(sample.patient) : {};
  return Object.fromEntries(PATIENT_FIELDS.map((field) => [field, known[field] ?? null])) as Patient;
}

/** The columns after an edit. A field that it leaves out stays, and null or an empty text clears one. */
export function patientColumns(
  sample: Pick<SampleRow, 'patient'> | undefined,
  edits: Partial<Patient>,
): Pick<SampleRow, 'patient' | 'patient_folded'> {
  const before = patientOf(sample);
  const entries = PATIENT_FIELDS.map((field) => [
    field,
    edits[field] === undefined ? before[field] : edits[field],
  ]);
  const patient = Object.fromEntries(entries.filter(([, value]) => value)) as Partial<Patient>;
  return {
    patient: toJson(patient),
    patient_folded: fold(SEARCHED.flatMap((field) => patient[field] ?? []).join('\n')),
  };
}
