import type { AliasedSelectQueryBuilder, Selectable, SelectQueryBuilder } from 'kysely';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import { visibleProjects, type Scope } from './projects.js';

export type SampleRow = Selectable<Tables['samples']>;

type FileUse = Pick<SampleRow, 'id' | 'name' | 'project_id'> & { file_id: number | null };

export function visibleSamples(scope: Scope): SelectQueryBuilder<Tables, 'samples', object> {
  return scope.db
    .selectFrom('samples')
    .where('samples.deleted', 'is', null)
    .where('samples.project_id', 'in', visibleProjects(scope).select('projects.id'));
}

export async function requireSample(scope: Scope, id: number): Promise<SampleRow> {
  const sample = await visibleSamples(scope).selectAll().where('samples.id', '=', id).executeTakeFirst();
  if (!sample) throw notFound('core:notFound.sample', id);
  scope.accessed.samples.set(id, sample.project_id);
  return sample;
}

/** In a transaction: makes others who would change the sample or start its jobs wait until this one ends. */
export async function lockSample(scope: Scope, id: number): Promise<SampleRow> {
  await scope.db
    .updateTable('samples')
    .set((eb) => ({ status: eb.ref('status') }))
    .where('id', '=', id)
    .execute();
  return requireSample(scope, id);
}

/** Each file of each visible sample, whether a FASTQ or imported. */
export function fileUses(scope: Scope): AliasedSelectQueryBuilder<FileUse, 'uses'> {
  return visibleSamples(scope)
    .leftJoin('sample_files', 'sample_files.sample_id', 'samples.id')
    .select(['samples.id', 'samples.name', 'samples.project_id'])
    .select((eb) => eb.fn.coalesce('sample_files.file_id', 'samples.import_file_id').as('file_id'))
    .as('uses');
}
