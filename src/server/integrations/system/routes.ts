import { PROFILES } from '../../../core/analysis/kinds.js';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import { LIMITS } from '../../../core/contract/limits.js';
import { RESOURCE_KEYS } from '../../../core/contract/panels.js';
import type { local, setups, system } from '../../../core/contract/system.js';
import { textsOf, translate } from '../../../core/i18n/translate.js';
import { VERSION } from '../../../core/node/package.js';
import { issueAdminPassword } from '../../laboratory/accounts/first-admin.js';
import { tariffsBySize } from '../../laboratory/billing/account.js';
import { runChange } from '../../platform/database/change.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Handlers } from '../../platform/requests/handler.js';
import {
  isRegistrationUnreviewed,
  markRegistrationReviewed,
  readSiteSettings,
  saveSiteSettings,
} from '../../platform/settings/site-settings.js';
import { openApiDocument } from './openapi.js';
import { requireReady } from './readiness.js';

let document: Record<string, unknown> | undefined;

export const systemRoutes: Handlers<typeof system> = {
  health: () => ({ status: 'ok', version: VERSION }),
  async ready(services) {
    await requireReady(services);
    return { status: 'ready' };
  },
  async checkStorage(context, { origin = context.config.VARYA_PUBLIC_URL ?? context.ownUrl() }) {
    const { checkCors } = await import('../../platform/storage/cors.js');
    const { kind, fault } = await checkCors(context.storage, new URL(origin).origin);
    return { kind, fault: fault && translate(context.language, fault) };
  },
  openapi: () => (document ??= openApiDocument()),
};

export const setupRoutes: Handlers<typeof setups> = {
  settings: async ({ db }) => ({
    ...(await readSiteSettings(db)),
    registration_unreviewed: await isRegistrationUnreviewed(db),
    version: VERSION,
    is_free: (await tariffsBySize(db)).length === 0,
    limits: LIMITS,
    profiles: [...PROFILES],
    resource_keys: [...RESOURCE_KEYS],
  }),
  async updateSettings(context, { was, ...edits }) {
    // Whoever closes that door must have shown that they have a key to the other.
    if (edits.local_access === false && context.caller.isHomeOwner)
      throw fieldError('local_access', 'server:account.logInFirst');
    return runChange(context, async ({ db }) => {
      await saveSiteSettings(db, changedFields(await readSiteSettings(db), edits, was));
      if (edits.registration_open !== undefined) await markRegistrationReviewed(db);
      return readSiteSettings(db);
    });
  },
  beforeLogin: async ({ db }) => ({ registration_open: (await readSiteSettings(db)).registration_open }),
  hints: ({ language }) => textsOf(language, 'hints'),
  progress: ({ db, caller }) =>
    db
      .selectFrom('jobs')
      .select((eb) => eb.fn.countAll<number>().as('task_in_progress'))
      .where('user_id', '=', caller.id)
      .where('status', 'in', ACTIVE_TASK_STATUSES)
      .executeTakeFirstOrThrow(),
};

export const localRoutes: Handlers<typeof local> = {
  hold: ({ presence }, { client }, { closed }) => ({
    type: 'text/plain',
    open: () => presence.hold(client, closed),
  }),
  release: async ({ presence }, { client }, { closed }) => ({
    stopping: await presence.release(client, closed),
  }),
  adminPassword: (context, { renew }) => issueAdminPassword(context, renew),
};
