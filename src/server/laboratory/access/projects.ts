import { type Selectable, type SelectQueryBuilder, sql, type Expression, type SqlBool } from 'kysely';
import { InputError } from '../../../core/errors.js';
import type { Tables } from '../../platform/database/tables.js';
import { notFound, fieldError } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';

export type ProjectRow = Selectable<Tables['projects']>;
export type Scope = Pick<Context, 'db' | 'caller' | 'accessed'>;
type Projects = SelectQueryBuilder<Tables, 'projects', object>;

/**
 * Who sees what, in the one place that says so. A user: their own projects and those shared with them. An expert:
 * also their organization's. An admin: all. Support: only their own, and others' through log-in-as. A token
 * that is limited to projects sees those of them that its owner does.
 */
export function accessibleProjects({ db, caller }: Scope): Projects {
  const allowed = caller.limits?.project_ids;
  const all = db.selectFrom('projects');
  const projects = allowed ? all.where('projects.id', 'in', [0, ...allowed]) : all;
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

/** The same rule from the other side, for a query that has a row of `users` and one of `projects`. Nobody blocked sees any. */
export function seesProject(): Expression<SqlBool> {
  return sql<SqlBool>`(users.is_active = 1 and (
    users.role = 'admin'
    or users.id = projects.owner_id
    or users.role <> 'support' and exists (
      select 1 from project_shares as shares where shares.project_id = projects.id and shares.user_id = users.id)
    or users.role = 'expert' and exists (
      select 1 from users as owners where owners.id = projects.owner_id and owners.organization_id = users.organization_id)
  ))`;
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

/** For a setting's `project_ids`, which names projects and opens none. */
export async function requireProjectIds(scope: Scope, ids: number[]): Promise<number[]> {
  const found = await visibleProjects(scope)
    .select('projects.id')
    .where('projects.id', 'in', [0, ...ids])
    .execute();
  const missing = ids.find((id) => !found.some((project) => project.id === id));
  if (missing) throw fieldError('project_ids', 'core:notFound.project', { id: missing });
  return [...new Set(ids)];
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
