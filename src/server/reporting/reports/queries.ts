import { accessibleProjects, type Scope } from '../../laboratory/access/projects.js';
import type { SampleRow } from '../../laboratory/access/samples.js';
import { notFound } from '../../platform/errors.js';

/** Signed reports stay within reach after their sample has been deleted. */
export async function requireSampleEvenDeleted(context: Scope, id: number): Promise<SampleRow> {
  const sample = await context.db
    .selectFrom('samples')
    .selectAll()
    .where('id', '=', id)
    .where('project_id', 'in', accessibleProjects(context).select('projects.id'))
    .executeTakeFirst();
  if (!sample) throw notFound('core:notFound.sample', id);
  context.accessed.samples.set(id, sample.project_id);
  return sample;
}
