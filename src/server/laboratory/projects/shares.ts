import { mergeSet } from '../../../core/contract/edits.js';
import type { Database } from '../../platform/database/open.js';

/** In a transaction that has locked the project. A share that stays keeps its person, even if their address has changed. */
export async function setShares(
  db: Database,
  projectId: number,
  given: string[],
  was: unknown,
): Promise<void> {
  const rows = await db
    .selectFrom('project_shares')
    .select('email')
    .where('project_id', '=', projectId)
    .execute();
  const current = rows.map(({ email }) => email);
  // Addresses are kept in lower case, and `was` has not been through the schema that sees to it.
  const seen = Array.isArray(was) ? was.map((email) => String(email).toLowerCase()) : was;
  const emails = mergeSet(current, given, seen);
  await db
    .deleteFrom('project_shares')
    .where('project_id', '=', projectId)
    .where('email', 'not in', ['', ...emails])
    .execute();
  const added = emails.filter((email) => !current.includes(email));
  if (added.length === 0) return;
  const users = await db
    .selectFrom('users')
    .select(['id', 'email'])
    .where('email', 'in', added)
    .where('email_confirmed', '=', 1)
    .execute();
  const shares = added.map((email) => ({
    project_id: projectId,
    email,
    user_id: users.find((user) => user.email === email)?.id,
  }));
  await db.insertInto('project_shares').values(shares).execute();
}
