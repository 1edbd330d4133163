import type { SampleTableRow } from '../../../genomics/formats/sample-table.js';
import { fold } from '../../platform/database/values.js';
import type { Scope } from '../access/projects.js';
import { visibleSamples, type SampleRow } from '../access/samples.js';

export type Match = Pick<
  SampleRow,
  | 'id'
  | 'name'
  | 'project_id'
  | 'patient'
  | 'patient_id'
  | 'tumour_type'
  | 'familial_variants'
  | 'gender'
  | 'status'
> & {
  projectName: string;
};

const NAMES_PER_QUERY = 1000;

/** Names match whatever their case, as a person would match them. */
export async function existingSamples(
  context: Scope,
  rows: SampleTableRow[],
  projectId: number | undefined,
): Promise<Map<string, Match[]>> {
  const names = [...new Set(rows.map(({ name }) => fold(name)))];
  const matches = new Map<string, Match[]>();
  for (let start = 0; start < names.length; start += NAMES_PER_QUERY) {
    const found = await visibleSamples(context)
      .innerJoin('projects', 'projects.id', 'samples.project_id')
      .select([
        'samples.id',
        'samples.name',
        'samples.folded',
        'samples.project_id',
        'samples.patient',
        'samples.patient_id',
        'samples.tumour_type',
        'samples.familial_variants',
        'samples.gender',
        'samples.status',
        'projects.name as projectName',
      ])
      .where('samples.folded', 'in', names.slice(start, start + NAMES_PER_QUERY))
      .$if(projectId !== undefined, (query) => query.where('samples.project_id', '=', projectId ?? 0))
      .orderBy('samples.id')
      .execute();
    for (const match of found) matches.set(match.folded, [...(matches.get(match.folded) ?? []), match]);
  }
  return matches;
}
