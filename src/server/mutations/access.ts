import type { Selectable, SelectQueryBuilder } from 'kysely';
import { InputError } from '../../core/errors.js';
import { mayEdit } from '../accounts/authorship.js';
import type { Tables } from '../database/tables.js';
import { notFound } from '../http/errors.js';
import type { Scope } from '../projects/access.js';
import type { MutationTables } from './tables.js';

export type DatabaseRow = Selectable<MutationTables['mutation_databases']>;

/** One's own and the public ones; an admin sees all. A shared project shows a private one's classes, but not it. */
export function visibleDatabases({
  db,
  caller,
}: Scope): SelectQueryBuilder<Tables, 'mutation_databases', object> {
  const all = db.selectFrom('mutation_databases');
  if (caller.role === 'admin') return all;
  return all.where((eb) => eb.or([eb('owner_id', '=', caller.id), eb('is_public', '=', 1)]));
}

export async function requireDatabase(scope: Scope, id: number): Promise<DatabaseRow> {
  const database = await visibleDatabases(scope).selectAll().where('id', '=', id).executeTakeFirst();
  if (!database) throw notFound('mutations:notFound.database', id);
  return database;
}

export async function requireEditable(scope: Scope, id: number): Promise<DatabaseRow> {
  const database = await requireDatabase(scope, id);
  if (!mayEdit(scope, database))
    throw new InputError('mutations:database.ownerOnly', { name: database.name });
  return database;
}
