import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { setups, SiteSettings } from '../../../core/contract/system.js';
import { runChange } from '../../platform/database/change.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context } from '../../platform/requests/handler.js';
import {
  markRegistrationReviewed,
  readSiteSettings,
  saveSiteSettings,
} from '../../platform/settings/site-settings.js';

export async function editSiteSettings(
  context: Pick<Context, 'caller' | 'db'>,
  { was, ...edits }: ParsedInputOf<typeof setups.updateSettings>,
): Promise<SiteSettings> {
  // Whoever closes that door must have shown that they have a key to the other.
  if (edits.local_access === false && context.caller.isHomeOwner)
    throw fieldError('local_access', 'server:account.logInFirst');
  return runChange(context, async ({ db }) => {
    await saveSiteSettings(db, changedFields(await readSiteSettings(db), edits, was));
    if (edits.registration_open !== undefined) await markRegistrationReviewed(db);
    return readSiteSettings(db);
  });
}
