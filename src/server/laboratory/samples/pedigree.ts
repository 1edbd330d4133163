import { fromJson } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Scope } from '../access/projects.js';
import type { SampleRow } from '../access/samples.js';

type Links = Pick<SampleRow, 'id' | 'father_id' | 'mother_id'>;

export const affectedOf = ({ affected }: Pick<SampleRow, 'affected'>): boolean | null =>
  affected === null ? null : affected === 1;

function isOwnAncestor(start: Links, byId: Map<number | null, Links>): boolean {
  const ancestors = new Set([start.father_id, start.mother_id]);
  for (const id of ancestors) {
    const { father_id = null, mother_id = null } = byId.get(id) ?? {};
    ancestors.add(father_id).add(mother_id);
  }
  return ancestors.has(start.id);
}

/** In the transaction that saves these samples: refuses a pedigree that cannot be. `planned` is not yet written. */
export async function checkPedigree(
  { db }: Pick<Scope, 'db'>,
  projectId: number,
  changedIds: number[],
  planned = new Map<number, Pick<SampleRow, 'father_id' | 'mother_id' | 'gender'>>(),
): Promise<void> {
  const stored = await db
    .selectFrom('samples')
    .select(['id', 'name', 'gender', 'father_id', 'mother_id'])
    .where('project_id', '=', projectId)
    .execute();
  const rows = stored.map((row) => ({ ...row, ...planned.get(row.id) }));
  const byId = new Map<number | null, (typeof rows)[number]>(rows.map((row) => [row.id, row]));
  const changed = new Set<number | null>(changedIds);
  for (const child of rows) {
    for (const [field, wrongSex] of [
      ['father_id', 'female'],
      ['mother_id', 'male'],
    ] as const) {
      const id = child[field];
      if (id === null || !(changed.has(child.id) || changed.has(id))) continue;
      const parent = byId.get(id);
      if (!parent) throw fieldError(field, 'review:family.otherProject', { id });
      const names = { name: child.name, parent: parent.name };
      if (parent.gender === wrongSex)
        throw fieldError(changed.has(child.id) ? field : 'gender', 'review:family.parentSex', names);
      if (child.father_id === child.mother_id) throw fieldError(field, 'review:family.oneParentTwice', names);
      if (isOwnAncestor(child, byId))
        throw fieldError(field, 'review:family.ownAncestor', { name: child.name });
    }
  }
}

/** Each sample's family, named by one member's id. Parent links, a shared patient id and a tumour's normal join samples. */
export function familiesOf(
  samples: (Links & Pick<SampleRow, 'patient_id'> & Partial<Pick<SampleRow, 'normal_id'>>)[],
): Map<number, number> {
  const heads = new Map<number, number>();
  const headOf = (id: number): number => {
    let head = id;
    while (heads.has(head)) head = heads.get(head)!;
    return head;
  };
  const byPatient = new Map<string | null, number>();
  for (const { id, father_id, mother_id, normal_id, patient_id } of samples) {
    for (const other of [father_id, mother_id, normal_id, byPatient.get(patient_id)])
      if (other && headOf(other) !== headOf(id)) heads.set(headOf(id), headOf(other));
    if (patient_id !== null) byPatient.set(patient_id, id);
  }
  return new Map(samples.map(({ id }) => [id, headOf(id)]));
}

export const familialVariantsOf = ({ familial_variants }: Pick<SampleRow, 'familial_variants'>): string[] =>
  familial_variants ? fromJson(familial_variants) : [];
