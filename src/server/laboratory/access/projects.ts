import type { Selectable, SelectQueryBuilder } from 'kysely';
import { InputError } from '../../../core/errors.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type ProjectRow = Selectable<Tables['projects']>;
export type Scope = Pick<Context, 'db' | 'caller' | 'accessed'>;
type Projects = SelectQueryBuilder<Tables, 'projects', object>;

/**
 * Who sees what, in the one place that says so. A user: their own projects and those shared with them. An expert:
 * also their organization's. An admin: all. Support: only their own, and others' through log-in-as.
 */
export function accessibleProjects({ db, caller }: Scope): Projects {
  const projects = db.selectFrom('projects');
  if (caller.role === 'admin') return projects;
  const shared = db.selectFrom('project_shares').select('project_id').where('user_id', '=', caller.id);
  const colleagues = db
    .selectFrom('users')
    .select('id')
    .where('organization_id', '=', caller.organizationId ?? 0);
  // Or support could log in as a person, and move that person's files into a project of its own.
  const support = db.selectFrom('users').select('id').where('role', '=', 'support');
  const isBorrowed = caller.actingUserId !== null && caller.role !== 'support';
  return (isBorrowed ? projects.where('projects.owner_id', 'not in', support) : projects).where((eb) =>
    eb.or([
      eb('projects.owner_id', '=', caller.id),
      ...(caller.role === 'support' ? [] : [eb('projects.id', 'in', shared)]),
      ...(caller.role === 'expert' ? [eb('projects.owner_id', 'in', colleagues)] : []),
    ]),
  );
}

/** Every query for patient data starts from this or from `visibleSamples`. */
export function visibleProjects(scope: Scope): Projects {
  return accessibleProjects(scope).where('projects.deleted', 'is', null);
}

export async function requireProject(scope: Scope, id: number): Promise<ProjectRow> {
  const project = await visibleProjects(scope).selectAll().where('projects.id', '=', id).executeTakeFirst();
  if (!project) throw notFound('core:notFound.project', id);
  scope.accessed.projects.add(id);
  return project;
}

/** In a transaction: other editors of the project wait until it ends. */
export async function lockProject(scope: Scope, id: number): Promise<ProjectRow> {
  await scope.db
    .updateTable('projects')
    .set((eb) => ({ ai: eb.ref('ai') }))
    .where('id', '=', id)
    .execute();
  return requireProject(scope, id);
}

export function requireOwner({ caller }: Scope, project: ProjectRow): void {
  if (project.owner_id !== caller.id && caller.role !== 'admin')
    throw new InputError('server:project.ownerOnly');
}
