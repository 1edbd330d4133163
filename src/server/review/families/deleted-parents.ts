// A parent that a sample still names, and whose own sample is deleted. Its genotypes are then unknown.
import type { DeletedParent } from '../../../core/contract/families.js';
import type { Message } from '../../../core/i18n/translate.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import type { Database } from '../../platform/database/open.js';

/** Parents are of the sample's own project, so whoever sees the sample may see their names. */
export async function deletedParents(db: Database, sample: SampleRow): Promise<DeletedParent[]> {
  const { father_id, mother_id } = sample;
  if (father_id === null && mother_id === null) return [];
  const rows = await db
    .selectFrom('samples')
    .select(['id', 'name', 'purged'])
    .where('id', 'in', [father_id ?? 0, mother_id ?? 0])
    .where('deleted', 'is not', null)
    .orderBy('id')
    .execute();
  return rows.map(({ id, name, purged }) => ({
    id,
    name: purged ? null : name,
    role: id === father_id ? 'father' : 'mother',
  }));
}

export function deletedParentWarning({ name, role }: DeletedParent): Message {
  return name === null
    ? { key: `review:family.purged.${role}` }
    : { key: `review:family.inTrash.${role}`, params: { name } };
}
