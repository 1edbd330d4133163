import type { local, setups, system } from '../../../core/contract/system.js';
import { textsOf } from '../../../core/i18n/translate.js';
import { VERSION } from '../../../core/node/package.js';
import { issueAdminPassword } from '../../laboratory/accounts/first-admin.js';
import { signOnView } from '../../laboratory/single-sign-on/views.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { readSiteSettings } from '../../platform/settings/site-settings.js';
import { openApiDocument } from './openapi.js';
import { countOwnActiveTasks } from './queries.js';
import { checkStorage, requireReady } from './readiness.js';
import { editSiteSettings } from './rules.js';
import { siteView } from './views.js';

let document: Record<string, unknown> | undefined;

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

export const systemRoutes: Handlers<typeof system> = {
  health: () => ({ status: 'ok', version: VERSION }),
  async ready(services) {
    await requireReady(services);
    return { status: 'ready' };
  },
  checkStorage,
  openapi: () => (document ??= openApiDocument()),
};

export const setupRoutes: Handlers<typeof setups> = {
  settings: ({ db }) => siteView(db),
  updateSettings: editSiteSettings,
  beforeLogin: async ({ config, db }) => ({
    registration_open: (await readSiteSettings(db)).registration_open,
    sign_on: signOnView(config),
  }),
  hints: ({ language }) => textsOf(language, 'hints'),
  progress: countOwnActiveTasks,
};
