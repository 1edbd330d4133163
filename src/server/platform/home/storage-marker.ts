// A database and a storage belong together. A server that paired one with another would show results without files.
import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import type { Services } from '../services.js';

export const MARKER_SETTING = 'storage_marker';
export const MARKERS_PREFIX = 'installation';

type Parts = Pick<Services, 'db' | 'storage' | 'config'>;

async function recordedMarker({ db }: Pick<Parts, 'db'>): Promise<string | undefined> {
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', MARKER_SETTING)
    .executeTakeFirst();
  return row?.value;
}

async function mark(parts: Parts): Promise<void> {
  const { db, storage, config } = parts;
  const id = randomUUID();
  const key = `${MARKERS_PREFIX}/${id}`;
  const path = join(config.home, 'tmp', id);
  await mkdir(join(config.home, 'tmp'), { recursive: true });
  await writeFile(path, id);
  await storage.moveIn(key, path);
  await db
    .insertInto('settings')
    .values({ name: MARKER_SETTING, value: key })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if ((await recordedMarker(parts)) !== key) await storage.remove(key);
}

export async function isOwnStorage(parts: Omit<Parts, 'config'>): Promise<boolean> {
  const key = await recordedMarker(parts);
  return key !== undefined && (await parts.storage.size(key)) !== null;
}

/** Marks the storage at a database's first start, and afterwards refuses a storage without that mark. */
export async function requireOwnStorage(parts: Parts): Promise<void> {
  const { db, storage, config } = parts;
  const refusal = (key: string) =>
    new InputError('server:storage.notOurs', {
      key,
      storage: config.VARYA_STORAGE_URL ?? join(config.home, 'storage'),
    });
  if (!(await recordedMarker(parts))) {
    // A database from before there were markers is known by a file that it names.
    const known = await db.selectFrom('attachments').select('sha256').limit(1).executeTakeFirst();
    const knownKey = known && `attachments/${known.sha256}`;
    if (knownKey && (await storage.size(knownKey)) === null) throw refusal(knownKey);
    await mark(parts);
  }
  if (!(await isOwnStorage(parts))) throw refusal((await recordedMarker(parts)) ?? '');
}
