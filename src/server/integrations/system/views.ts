import { PROFILES } from '../../../core/analysis/kinds.js';
import { LIMITS } from '../../../core/contract/limits.js';
import { RESOURCE_KEYS } from '../../../core/contract/panels.js';
import type { setups } from '../../../core/contract/system.js';
import { VERSION } from '../../../core/node/package.js';
import type { OutputOf } from '../../../core/sdk/client.js';
import { tariffsBySize } from '../../laboratory/billing/queries.js';
import type { Database } from '../../platform/database/open.js';
import { isRegistrationUnreviewed, readSiteSettings } from '../../platform/settings/site-settings.js';

export async function siteView(db: Database): Promise<OutputOf<typeof setups.settings>> {
  return {
    ...(await readSiteSettings(db)),
    registration_unreviewed: await isRegistrationUnreviewed(db),
    version: VERSION,
    is_free: (await tariffsBySize(db)).length === 0,
    limits: LIMITS,
    profiles: [...PROFILES],
    resource_keys: [...RESOURCE_KEYS],
  };
}
