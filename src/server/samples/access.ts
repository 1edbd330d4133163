import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Tables } from '../database/tables.js';
import { notFound } from '../http/errors.js';
import { visibleProjects, type Scope } from '../projects/access.js';
import type { SampleTables } from './tables.js';

export type SampleRow = Selectable<SampleTables['samples']>;

export function visibleSamples(scope: Scope): SelectQueryBuilder<Tables, 'samples', object> {
  return scope.db
    .selectFrom('samples')
    .where('samples.deleted', 'is', null)
    .where('samples.project_id', 'in', visibleProjects(scope).select('projects.id'));
}

export async function requireSample(scope: Scope, id: number): Promise<SampleRow> {
  const sample = await visibleSamples(scope).selectAll().where('samples.id', '=', id).executeTakeFirst();
  if (!sample) throw notFound('core:notFound.sample', id);
  return sample;
}

/** In a transaction: makes others who would change the sample or start its jobs wait until this one ends. */
export async function lockSample(scope: Scope, id: number): Promise<SampleRow> {
  await scope.db.updateTable('samples').set((eb) => ({ status: eb.ref('status') })).where('id', '=', id).execute();
  return requireSample(scope, id);
}
