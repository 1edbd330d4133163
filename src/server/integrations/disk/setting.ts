import type { disk } from '../../../core/contract/disk.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { ReplyOf } from '../../platform/requests/handler.js';

const name = 'reads_kept_days';

/** Null is for ever. */
export async function readKeptDays(db: Database): Promise<number | null> {
  const row = await db.selectFrom('settings').select('value').where('name', '=', name).executeTakeFirst();
  return JSON.parse(row?.value ?? 'null') as number | null;
}

/** Gives the period that was in force. */
export async function liftKeptDays(db: Database): Promise<number | null> {
  const days = await readKeptDays(db);
  await db.updateTable('settings').set({ value: 'null' }).where('name', '=', name).execute();
  return days;
}

export function setKeptDays(
  context: { db: Database },
  { was, ...edits }: ParsedInputOf<typeof disk.setRetention>,
): Promise<ReplyOf<typeof disk.setRetention>> {
  return runChange(context, async ({ db }) => {
    // This makes the row if there is none, and locks it.
    await db
      .insertInto('settings')
      .values({ name, value: 'null' })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ name }))
      .execute();
    const current = { days: await readKeptDays(db) };
    const { days } = { ...current, ...changedFields(current, edits, was) };
    await db
      .updateTable('settings')
      .set({ value: JSON.stringify(days) })
      .where('name', '=', name)
      .execute();
    return { days };
  });
}
