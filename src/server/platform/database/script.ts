import { sql } from 'kysely';
import type { AnyDatabase } from './snapshot.js';

/** Kysely prepares every query, and SQLite would then run only a script's first statement. Its dialect looks for this. */
export const SCRIPT_MARK = '-- script\n';

/** Runs several statements, which the database itself tells apart. */
export async function runScript(db: AnyDatabase, script: string): Promise<void> {
  await sql.raw(SCRIPT_MARK + script).execute(db);
}
