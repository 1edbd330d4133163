import type { Selectable, SelectQueryBuilder } from 'kysely';
import { InputError } from '../../../core/errors.js';
import { visibleProjects, type Scope } from '../../laboratory/access/projects.js';
import { mayEdit } from '../../laboratory/accounts/authorship.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';

export type DatabaseRow = Selectable<Tables['mutation_databases']>;

/**
 * The caller's, their projects' own and the public ones; an admin sees all. A shared project shows the classes of a
 * private one that is attached to it, but not that database.
 */
export function visibleDatabases(scope: Scope): SelectQueryBuilder<Tables, 'mutation_databases', object> {
  const { db, caller } = scope;
  const all = db.selectFrom('mutation_databases');
  if (caller.role === 'admin') return all;
  return all.where((eb) =>
    eb.or([
      eb('owner_id', '=', caller.id),
      eb('is_public', '=', 1),
      eb('project_id', 'in', visibleProjects(scope).select('projects.id')),
    ]),
  );
}

/** Of a database that the caller can see. A project's own is never public, so whoever sees it works in the project. */
export function mayEditMutations(scope: Scope, database: DatabaseRow): boolean {
  return database.project_id !== null || mayEdit(scope, database);
}

export async function requireDatabase(scope: Scope, id: number): Promise<DatabaseRow> {
  const database = await visibleDatabases(scope).selectAll().where('id', '=', id).executeTakeFirst();
  if (!database) throw notFound('mutations:notFound.database', id);
  return database;
}

export async function requireEditable(scope: Scope, id: number): Promise<DatabaseRow> {
  const database = await requireDatabase(scope, id);
  if (!mayEditMutations(scope, database))
    throw new InputError('mutations:database.ownerOnly', { name: database.name });
  return database;
}
