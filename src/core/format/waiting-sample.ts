// A sample that was made before its files came, as by an import of patients.
import type { Sample } from '../contract/samples.js';

export const isWaitingForFiles = ({ status, file_ids }: Sample): boolean =>
  status === 'open' && file_ids.length === 0;

/** `S002 (Petrova Olga, 1984)`: enough for a person to see whose sample it is. */
export function patientLabel(
  sample: Pick<Sample, 'name' | 'full_name' | 'year_of_birth' | 'internal_id'>,
): string {
  const facts = [sample.full_name, sample.year_of_birth, sample.internal_id].filter(Boolean);
  return facts.length > 0 ? `${sample.name} (${facts.join(', ')})` : sample.name;
}
