// A file's row and its bytes cannot go in one transaction. So the bytes are listed in it, and go after it.
import type { Database } from '../../platform/database/open.js';
import type { Services } from '../../platform/services.js';

export async function removeLater(db: Database, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  await db
    .insertInto('pending_removals')
    .values(keys.map((key) => ({ key })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Also finishes what a crash, or a storage that did not answer, has left. */
export async function finishRemovals({ db, storage }: Pick<Services, 'db' | 'storage'>): Promise<void> {
  for (const { key } of await db.selectFrom('pending_removals').select('key').execute()) {
    await storage.remove(key);
    await db.deleteFrom('pending_removals').where('key', '=', key).execute();
  }
}
