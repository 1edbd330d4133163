import type { Database } from '../database/open.js';
import type { Bit } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import type { ProjectRow } from '../projects/access.js';
import { now } from '../services.js';
import { visibleDatabases } from './access.js';

export function databasesOfProjects(
  db: Database,
  projectIds: number[],
): Promise<{ project_id: number; id: number; name: string; public: Bit }[]> {
  return db
    .selectFrom('project_databases')
    .innerJoin('mutation_databases', 'id', 'database_id')
    .select(['project_id', 'id', 'name', 'is_public as public'])
    .where('project_id', 'in', projectIds)
    .orderBy('id')
    .execute();
}

/** In a transaction. A database that the project already has may stay, though it be a colleague's private one. */
export async function setProjectDatabases(scope: Context, project: ProjectRow, ids: number[]): Promise<void> {
  const { db } = scope;
  const kept = (await databasesOfProjects(db, [project.id])).map(({ id }) => id);
  await db
    .deleteFrom('project_databases')
    .where('project_id', '=', project.id)
    .where('database_id', 'not in', [0, ...ids])
    .execute();
  for (const id of new Set(ids.filter((id) => !kept.includes(id)))) {
    const database = await visibleDatabases(scope).selectAll().where('id', '=', id).executeTakeFirst();
    if (!database) throw fieldError('categories', 'mutations:notFound.database', { id });
    if (database.assembly !== project.assembly) {
      const facts = { name: database.name, expected: database.assembly, given: project.assembly };
      throw fieldError('categories', 'mutations:database.otherBuild', facts);
    }
    await db
      .insertInto('project_databases')
      .values({ project_id: project.id, database_id: id, attached: now(scope) })
      .execute();
  }
}
