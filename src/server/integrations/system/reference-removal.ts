import { existsSync } from 'node:fs';
import { findRegistered } from '../../../pipeline/references/store.js';
import type { Config } from '../../platform/config.js';
import { connectDatabase, embeddedPath, engineOf, type Database } from '../../platform/database/open.js';
import { appliedMigrations } from '../../platform/database/snapshot.js';
import { requireUnneededReference } from '../../results/stored-reads/needed-reference.js';

const FIRST_WITH_CRAM = '0028-stored-reads';

/** For a command, which looks into the home's database beside its server or with none running. */
export async function checkReferenceRemoval(config: Config, wanted: string): Promise<void> {
  const engine = engineOf(config);
  const name = await findRegistered(config.home, wanted);
  if (!name || (engine === 'sqlite' && !existsSync(embeddedPath(config.home)))) return;
  const db = await connectDatabase(config, { isGuest: true });
  try {
    if ((await appliedMigrations(db, engine)).includes(FIRST_WITH_CRAM))
      await requireUnneededReference(db as unknown as Database, name);
  } finally {
    await db.destroy();
  }
}
