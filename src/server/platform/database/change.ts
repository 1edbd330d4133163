import type { Database } from './open.js';
import type { AnyDatabase } from './snapshot.js';

/** What each open transaction will send out once it is committed. */
const outgoing = new WeakMap<object, (() => void)[]>();

/**
 * Runs a change as one transaction, or joins the one that is under way. A request's `db` adds the audit event before the
 * commit, and what the work left with `afterCommit` goes out after it. Give the work's scope the outer one's name, so
 * that nothing in it can reach the database around the transaction.
 */
export async function runChange<Scope extends { db: Database | AnyDatabase }, Result>(
  scope: Scope,
  work: (scope: Scope) => Promise<Result>,
): Promise<Result> {
  if (scope.db.isTransaction) return work(scope);
  const sends: (() => void)[] = [];
  const result = await (scope.db as Database).transaction().execute((db) => {
    outgoing.set(db, sends);
    return work({ ...scope, db });
  });
  for (const send of sends) send();
  return result;
}

/** For what must not be seen outside unless the change stands, such as a letter. Outside a change it is sent at once. */
export function afterCommit({ db }: { db: Database }, send: () => void): void {
  const sends = outgoing.get(db);
  if (sends) sends.push(send);
  else send();
}
