import type { Sex } from '../../../core/analysis/kinds.js';
import {
  FAMILY_ROLES,
  type FamilyRole,
  isBloodRole,
  isParentRole,
} from '../../../core/variants/inheritance.js';
import type { RelativesStatus } from '../../../genomics/inheritance/relatives.js';
import { areFullSiblings, parentsOf, rolesTo } from '../../../genomics/inheritance/roles.js';
import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { affectedOf } from '../../laboratory/samples/pedigree.js';
import { idsOf } from '../../platform/database/paging.js';
import { fromJson } from '../../platform/database/values.js';
import { loadResults, type AnalysedSample, type Result } from '../../results/published/results.js';

export interface Kin {
  role: FamilyRole;
  sample: SampleRow;
  result: Result | undefined;
}

/** As declared; failing that, as the reads show it. */
export function sexOf({ sample, analysis }: AnalysedSample): Sex {
  return sample.gender === 'unknown' ? fromJson(analysis.qc_summary).inferred_sex : sample.gender;
}

/** Everyone whom parent links lead to. The children of a parent in the trash are still siblings. */
async function linkedTo(scope: Scope, sample: SampleRow): Promise<SampleRow[]> {
  const found = new Map([[sample.id, sample]]);
  const asked = new Set<number>();
  for (;;) {
    const ids = [...found.values()]
      .flatMap((row) => [row.id, ...parentsOf(row)])
      .filter((id) => !asked.has(id));
    if (ids.length === 0) return [...found.values()].slice(1);
    for (const id of ids) asked.add(id);
    const rows = await visibleSamples(scope)
      .selectAll()
      .where((eb) => eb.or([eb('id', 'in', ids), eb('father_id', 'in', ids), eb('mother_id', 'in', ids)]))
      .execute();
    for (const row of rows) if (!found.has(row.id)) found.set(row.id, row);
  }
}

const areOnePerson = (one: SampleRow, other: SampleRow) =>
  (one.patient_id !== null && one.patient_id === other.patient_id) ||
  one.normal_id === other.id ||
  other.normal_id === one.id;

/** The whole family, the nearest first. One in the trash is left out, and so is the patient's own other sample. */
export async function loadFamily(scope: Scope, sample: SampleRow): Promise<Kin[]> {
  const rows = await linkedTo(scope, sample);
  if (rows.length === 0) return [];
  const results = await loadResults(
    scope.db,
    idsOf(rows, (row) => row.annotation_run_id),
  );
  const roleOf = rolesTo(sample, rows);
  return rows
    .map((row) => ({ role: roleOf(row), sample: row, result: results.get(row.annotation_run_id ?? 0) }))
    .filter((kin) => kin.role !== 'sibling' || !areOnePerson(sample, kin.sample))
    .sort((a, b) => FAMILY_ROLES.indexOf(a.role) - FAMILY_ROLES.indexOf(b.role) || a.sample.id - b.sample.id);
}

/** The father, the mother and the children, in that order. */
export async function loadKin(scope: Scope, sample: SampleRow): Promise<Kin[]> {
  return (await loadFamily(scope, sample)).filter(({ role }) => isParentRole(role) || role === 'child');
}

/** Those whose genotypes count for or against a variant: one sample of each blood relative, and no tumour. */
export function witnessesOf<Each extends Kin>(family: Each[]): Each[] {
  return family
    .filter(({ role, sample }) => isParentRole(role) || (isBloodRole(role) && sample.type_vc !== 'somat'))
    .filter((kin, at, all) => !all.slice(0, at).some(({ sample }) => areOnePerson(sample, kin.sample)));
}

export function statusOf({ sample, result }: Kin, patient: SampleRow): RelativesStatus {
  return {
    sex: result ? sexOf({ ...result, sample }) : sample.gender,
    isAffected: affectedOf(sample),
    isFullSibling: areFullSiblings(patient, sample),
  };
}
