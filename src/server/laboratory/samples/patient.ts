import { PATIENT_FIELDS, type Patient } from '../../../core/contract/patient.js';
import { formatDate } from '../../../core/format/values.js';
import { fold, fromJson, toJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { SampleRow } from '../access/samples.js';

/** What a search for a sample also looks in. */
const SEARCHED = ['internal_id', 'full_name', 'lpu', 'lpu_sample', 'doctor', 'diagnosis'] as const;

export function patientOf(sample: Pick<SampleRow, 'patient'> | undefined): Patient {
  const known = sample ? fromJson(sample.patient) : {};
  return Object.fromEntries(PATIENT_FIELDS.map((field) => [field, known[field] ?? null])) as Patient;
}

/** A new date of birth brings its year. A year that is given against the date is a slip in one of them. */
function yearOfBirth({ date_of_birth: date, year_of_birth: year }: Partial<Patient>, before: Patient) {
  if (!date) return year;
  const ofDate = Number(date.slice(0, 4));
  if (year && year !== before.year_of_birth && year !== ofDate)
    throw fieldError('year_of_birth', 'core:validation.otherBirthYear', { year, date: formatDate(date) });
  return ofDate;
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
  patient.year_of_birth = yearOfBirth(patient, before);
  return {
    patient: toJson(patient),
    patient_folded: fold(SEARCHED.flatMap((field) => patient[field] ?? []).join('\n')),
  };
}
