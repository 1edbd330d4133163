import { sql, type InferResult } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { CASE_STATES, PRIORITIES, type Priority, type work } from '../../../core/contract/work.js';
import {
  requireProject,
  seesProject,
  visibleProjects,
  type Scope,
} from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import type { UserRow } from '../../laboratory/accounts/queries.js';
import { now } from '../../platform/clock.js';
import { contains, fetchPage, idsOf, type PageOfRows } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';
import type { Context } from '../../platform/requests/handler.js';
import { checkFirstSignatures } from './first-signatures.js';
import { CASE_STATE } from './state.js';

function selectCases(scope: Scope) {
  const cases = visibleSamples(scope)
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .leftJoin('jobs', 'jobs.id', 'samples.latest_job_id')
    .leftJoin('reviews', 'reviews.sample_id', 'samples.id')
    .leftJoin('first_signature_checks as checks', 'checks.sample_id', 'samples.id')
    .leftJoin('case_plans as plans', 'plans.sample_id', 'samples.id')
    // A case whose assignee has lost sight of it is nobody's, and so is not forgotten.
    .leftJoin('users', (join) => join.onRef('users.id', '=', 'plans.assignee_id').on(seesProject()))
    .select(['samples.id', 'samples.name', 'samples.folded', 'samples.patient_folded', 'samples.status'])
    .select(['samples.is_control', 'samples.latest_job_id', 'samples.created', 'samples.project_id'])
    .select(['projects.name as project', 'projects.folded as project_folded'])
    .select([
      'users.id as assignee_id',
      'users.email as assignee_email',
      'plans.due_date',
      'checks.signer_id',
    ])
    .select([CASE_STATE.as('state'), sql<Priority>`coalesce(plans.priority, 'routine')`.as('priority')]);
  return scope.db.selectFrom(cases.as('cases')).selectAll();
}

export type CaseRow = InferResult<ReturnType<typeof selectCases>>[number];

/** The date where the caller is. */
export const todayOf = (context: Pick<Context, 'clock'>, utcOffsetMinutes: number): string =>
  now(context, utcOffsetMinutes * 60_000).slice(0, 10);

/** A value's place in its list, as one digit. */
function rankOf(column: string, values: readonly string[]) {
  const ranks = values.map((value, at) => sql`when ${sql.lit(value)} then ${sql.lit(String(at))}`);
  return sql<string>`case ${sql.ref(column)} ${sql.join(ranks, sql` `)} end`;
}

const SORT_BY = {
  id: 'id',
  name: 'folded',
  project: 'project_folded',
  state: rankOf('state', CASE_STATES),
  assignee: 'assignee_email',
  due_date: 'due_date',
  // Within a priority, what is due first, and then what has waited longest.
  priority: sql`${rankOf('priority', PRIORITIES)} || coalesce(due_date, '9999-99-99') || created`,
  created: 'created',
} as const;

/** The second signature is the assignee's to give, unless they gave the first. Then it is anybody's but theirs. */
const isMine = (userId: number) => sql<boolean>`(assignee_id = ${userId} or (
  state = 'awaiting_second' and signer_id <> ${userId} and coalesce(assignee_id, signer_id) = signer_id))`;

/** A no-template control, and a parent who is only a link in a pedigree, are never signed and would be listed for ever. */
const IS_CASE = sql<boolean>`(assignee_id is not null or is_control = 0 and not (state = 'no_files' and exists (
  select 1 from samples as children where children.father_id = cases.id or children.mother_id = cases.id)))`;

export async function listCases(
  context: Context,
  input: ParsedInputOf<typeof work.list>,
): Promise<PageOfRows<CaseRow>> {
  await checkFirstSignatures(context, input.ids);
  let query = selectCases(context);
  if (input.project_id)
    query = query.where('project_id', '=', (await requireProject(context, input.project_id)).id);
  query = input.ids ? query.where('id', 'in', input.ids) : query.where(IS_CASE);
  if (input.state) query = query.where('state', 'in', input.state);
  if (input.overdue || !(input.state ?? input.ids)) query = query.where('status', '=', 'open');
  if (input.overdue) query = query.where('due_date', '<', todayOf(context, input.utc_offset));
  if (input.mine) query = query.where(isMine(context.caller.id));
  if (input.unassigned) query = query.where('assignee_id', 'is', null);
  if (input.assignee_id) query = query.where('assignee_id', '=', input.assignee_id);
  if (input.priority) query = query.where('priority', 'in', input.priority);
  if (input.search) query = query.where(contains(['folded', 'patient_folded'], input.search));
  return fetchPage(query, { ...input, ordering: input.ordering ?? 'priority' }, SORT_BY);
}

/** Its `state` is right only after `checkFirstSignatures`. */
export async function requireCase(scope: Scope, id: number): Promise<CaseRow> {
  const row = await selectCases(scope).where('id', '=', id).executeTakeFirst();
  if (!row) throw notFound('core:notFound.sample', id);
  return row;
}

export async function canSee({ db }: Pick<Scope, 'db'>, userId: number, projectId: number): Promise<boolean> {
  const seen = await db
    .selectFrom(['users', 'projects'])
    .select('users.id')
    .where((eb) => eb.and({ 'users.id': userId, 'projects.id': projectId }))
    .where(seesProject())
    .executeTakeFirst();
  return seen !== undefined;
}

export async function listAssignees(scope: Scope, sampleIds?: number[]): Promise<UserRow[]> {
  const users = scope.db.selectFrom('users').selectAll().orderBy('email');
  const projects = visibleProjects(scope).select('projects.id');
  if (!sampleIds) return users.where((eb) => eb.exists(projects.where(seesProject()))).execute();

  const samples = await visibleSamples(scope)
    .select(['id', 'project_id'])
    .where('id', 'in', sampleIds)
    .execute();
  const found = new Set(samples.map(({ id }) => id));
  const missing = sampleIds.find((id) => !found.has(id));
  if (missing) throw notFound('core:notFound.sample', missing);
  const unseen = projects
    .where(
      'projects.id',
      'in',
      idsOf(samples, (sample) => sample.project_id),
    )
    .where((eb) => eb.not(seesProject()));
  return users.where((eb) => eb.not(eb.exists(unseen))).execute();
}
