// `s002` is taken where there is an `S002`. No index can say so, since a project of an earlier version may hold both.
import { fold } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { lockProject, type Scope } from '../access/projects.js';

/** How the project's sample of this name spells it, if there is one. */
export async function namesakeOf(
  { db }: Scope,
  projectId: number,
  name: string,
): Promise<string | undefined> {
  const namesake = await db
    .selectFrom('samples')
    .select('name')
    .where('project_id', '=', projectId)
    .where('folded', '=', fold(name))
    .where('deleted', 'is', null)
    .executeTakeFirst();
  return namesake?.name;
}

/** In the transaction that gives a sample its name. */
export async function requireFreeName(scope: Scope, projectId: number, name: string): Promise<void> {
  await lockProject(scope, projectId);
  const taken = await namesakeOf(scope, projectId, name);
  if (taken !== undefined) throw fieldError('name', 'server:sample.nameTaken', { name: taken });
}
