import type { Case, Person } from '../../../core/contract/work.js';
import type { UserRow } from '../../laboratory/accounts/queries.js';
import { idsOf, only } from '../../platform/database/paging.js';
import { selectTasks, taskView } from '../../platform/jobs/views.js';
import type { Context } from '../../platform/requests/handler.js';
import { checkFirstSignatures } from './first-signatures.js';
import { requireCase, todayOf, type CaseRow } from './queries.js';

export function personView({ id, email, first_name, last_name }: UserRow): Person {
  return { id, email, name: `${first_name} ${last_name}`.trim() || email };
}

export async function caseViews(
  context: Pick<Context, 'clock' | 'db' | 'language'>,
  rows: CaseRow[],
  utcOffsetMinutes: number,
): Promise<Case[]> {
  const { db, language } = context;
  const userIds = [...idsOf(rows, (row) => row.assignee_id), ...idsOf(rows, (row) => row.signer_id)];
  const users = await db.selectFrom('users').selectAll().where('id', 'in', userIds).execute();
  const people = new Map(users.map((user) => [user.id, personView(user)]));
  const jobIds = idsOf(rows, (row) => row.latest_job_id);
  const jobs = await selectTasks(db).where('id', 'in', jobIds).execute();
  const tasks = new Map(jobs.map((job) => [job.id, taskView(job, language)]));
  const today = todayOf(context, utcOffsetMinutes);
  return rows.map(({ id, name, state, status, due_date, priority, created, ...row }) => ({
    id,
    name,
    project: { id: row.project_id, name: row.project },
    state,
    status,
    task: tasks.get(row.latest_job_id ?? 0) ?? null,
    assignee: people.get(row.assignee_id ?? 0) ?? null,
    due_date,
    priority,
    is_overdue: status === 'open' && due_date !== null && due_date < today,
    first_signer: state === 'awaiting_second' ? (people.get(row.signer_id ?? 0) ?? null) : null,
    created,
  }));
}

export async function caseView(context: Context, id: number, utcOffsetMinutes: number): Promise<Case> {
  await checkFirstSignatures(context, [id]);
  return only(await caseViews(context, [await requireCase(context, id)], utcOffsetMinutes));
}
