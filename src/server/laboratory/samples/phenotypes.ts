import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import { fold, toBit, type Bit } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { listsOfSample, namedIn } from './phenotype-lists.js';

/** The id of that name in the first of the lists that has it. A new name is added to the first list. */
async function findOrAdd(
  services: Pick<Services, 'db' | 'clock'>,
  lists: [string, ...string[]],
  name: string,
): Promise<number> {
  const { db } = services;
  const keys = lists.map((list) => namedIn(list, name).list_key);
  const known = await db
    .selectFrom('phenotypes')
    .select(['id', 'list'])
    .where('list_key', 'in', keys)
    .execute();
  const found = known.find(({ list }) => list === lists[0]) ?? known[0];
  if (found) return found.id;
  const added = await db
    .insertInto('phenotypes')
    .values({ ...namedIn(lists[0], name), is_from_sample: 1, created: now(services) })
    // Another request may have just added it.
    .onConflict((conflict) => conflict.column('list_key').doUpdateSet({ list: lists[0] }))
    .returning('id')
    .executeTakeFirstOrThrow();
  return added.id;
}

export type Presence = 'observed' | 'absent';

/**
 * Sets a sample's phenotypes by name, from the lists of its project's owner. One that it already has stays as it is, and
 * so does a list that is left out.
 */
export async function savePhenotypes(
  services: Pick<Services, 'db' | 'clock'>,
  sampleId: number,
  edits: { phenotypes?: string[]; absent_phenotypes?: string[] },
): Promise<void> {
  if (!edits.phenotypes && !edits.absent_phenotypes) return;
  const { db } = services;
  const had = await db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'sample_phenotypes.phenotype_id')
    .select(['id', 'name', 'folded', 'is_absent'])
    .where('sample_id', '=', sampleId)
    .execute();
  const wanted = new Map<string, { name: string; is_absent: Bit }>();
  for (const [is_absent, field] of [
    [0, 'phenotypes'],
    [1, 'absent_phenotypes'],
  ] as const)
    for (const name of edits[field] ??
      had.flatMap((each) => (each.is_absent === is_absent ? each.name : []))) {
      const earlier = wanted.get(fold(name));
      if (!earlier) wanted.set(fold(name), { name, is_absent });
      else if (earlier.is_absent !== is_absent)
        throw fieldError(edits[field] ? field : 'phenotypes', 'family:referral.observedAndAbsent', { name });
    }

  for (const { id, folded, is_absent } of had) {
    const stays = wanted.get(folded);
    wanted.delete(folded);
    if (stays?.is_absent === is_absent) continue;
    const change = stays
      ? db
          .updateTable('sample_phenotypes')
          .set({ is_absent: stays.is_absent })
          .where('sample_id', '=', sampleId)
          .where('phenotype_id', '=', id)
      : db.deleteFrom('sample_phenotypes').where('sample_id', '=', sampleId).where('phenotype_id', '=', id);
    await change.execute();
  }
  if (wanted.size === 0) return;
  const lists = await listsOfSample(db, sampleId);
  for (const { name, is_absent } of wanted.values()) {
    const phenotype_id = await findOrAdd(services, lists, name);
    await db
      .insertInto('sample_phenotypes')
      .values({ sample_id: sampleId, phenotype_id, is_absent })
      .execute();
  }
}

/** Names, by sample id. */
export async function loadPhenotypes(
  db: Database,
  sampleIds: number[],
  presence: Presence = 'observed',
): Promise<Map<number, string[]>> {
  const rows = await db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'sample_phenotypes.phenotype_id')
    .select(['sample_id', 'name'])
    .where('sample_id', 'in', [0, ...sampleIds])
    .where('is_absent', '=', toBit(presence === 'absent'))
    .orderBy('folded')
    .execute();
  const bySample = new Map<number, string[]>();
  for (const { sample_id, name } of rows) bySample.set(sample_id, [...(bySample.get(sample_id) ?? []), name]);
  return bySample;
}
