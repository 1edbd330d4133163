import type { Database } from '../database/open.js';
import { fold } from '../database/values.js';
import { now, type Services } from '../services.js';

/** Sets a sample's phenotypes by name. A name that the laboratory has not used before is added to its list. */
export async function savePhenotypes(
  services: Pick<Services, 'db' | 'clock'>,
  sampleId: number,
  names: string[],
): Promise<void> {
  const { db } = services;
  await db.deleteFrom('sample_phenotypes').where('sample_id', '=', sampleId).execute();
  if (names.length === 0) return;
  const rows = names.map((name) => ({ name, folded: fold(name), created: now(services) }));
  await db
    .insertInto('phenotypes')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const phenotypes = await db
    .selectFrom('phenotypes')
    .select('id')
    .where('folded', 'in', names.map(fold))
    .execute();
  await db
    .insertInto('sample_phenotypes')
    .values(phenotypes.map(({ id }) => ({ sample_id: sampleId, phenotype_id: id })))
    .execute();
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
