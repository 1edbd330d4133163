import { siteSettingsSchema, type SiteSettings } from '../../core/contract/system.js';
import type { Database } from '../database/open.js';

const DEFAULTS: SiteSettings = { registration_open: true, local_access: true };

/** What an administrator can switch while the server runs. */
export async function readSiteSettings(db: Database): Promise<SiteSettings> {
  const rows = await db
    .selectFrom('settings')
    .selectAll()
    .where('name', 'in', siteSettingsSchema.keyof().options)
    .execute();
  return {
    ...DEFAULTS,
    ...Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value) as unknown])),
  };
}

export async function saveSiteSettings(db: Database, changes: Partial<SiteSettings>): Promise<void> {
  for (const [name, setting] of Object.entries(changes)) {
    const value = JSON.stringify(setting);
    await db
      .insertInto('settings')
      .values({ name, value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute();
  }
}
