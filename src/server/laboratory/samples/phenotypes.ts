import { now } from '../../platform/clock.js';
import type { Database } from '../../platform/database/open.js';
import { fold } from '../../platform/database/values.js';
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

/** Sets a sample's phenotypes by name, from the lists of its project's owner. One that it already has stays as it is. */
export async function savePhenotypes(
  services: Pick<Services, 'db' | 'clock'>,
  sampleId: number,
  names: string[],
): Promise<void> {
  const { db } = services;
  const wanted = new Map(names.toReversed().map((name) => [fold(name), name]));
  const had = await db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'sample_phenotypes.phenotype_id')
    .select(['id', 'folded'])
    .where('sample_id', '=', sampleId)
    .execute();
  const dropped = had.filter(({ folded }) => !wanted.has(folded)).map(({ id }) => id);
  if (dropped.length > 0)
    await db
      .deleteFrom('sample_phenotypes')
      .where('sample_id', '=', sampleId)
      .where('phenotype_id', 'in', dropped)
      .execute();
  for (const { folded } of had) wanted.delete(folded);
  if (wanted.size === 0) return;
  const lists = await listsOfSample(db, sampleId);
  for (const name of wanted.values()) {
    const phenotype_id = await findOrAdd(services, lists, name);
    await db.insertInto('sample_phenotypes').values({ sample_id: sampleId, phenotype_id }).execute();
  }
}

/** Names, by sample id. */
export async function loadPhenotypes(db: Database, sampleIds: number[]): Promise<Map<number, string[]>> {
  const rows = await db
    .selectFrom('sample_phenotypes')
    .innerJoin('phenotypes', 'phenotypes.id', 'sample_phenotypes.phenotype_id')
    .select(['sample_id', 'name'])
    .where('sample_id', 'in', [0, ...sampleIds])
    .orderBy('folded')
    .execute();
  const bySample = new Map<number, string[]>();
  for (const { sample_id, name } of rows) bySample.set(sample_id, [...(bySample.get(sample_id) ?? []), name]);
  return bySample;
}
