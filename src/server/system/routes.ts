import { ACTIVE_TASK_STATUSES } from '../../core/contract/jobs.js';
import type { local, setups, system } from '../../core/contract/system.js';
import { VERSION } from '../../core/node/package.js';
import { issueAdminPassword } from '../accounts/first-admin.js';
import type { Handlers } from '../http/handler.js';
import { openApiDocument } from './openapi.js';

let document: Record<string, unknown> | undefined;

export const systemRoutes: Handlers<typeof system> = {
  health: () => ({ status: 'ok', version: VERSION }),
  openapi: () => (document ??= openApiDocument()),
};

export const setupRoutes: Handlers<typeof setups> = {
  progress: ({ db, caller }) =>
    db
      .selectFrom('jobs')
      .select((eb) => eb.fn.countAll<number>().as('task_in_progress'))
      .where('user_id', '=', caller.id)
      .where('status', 'in', ACTIVE_TASK_STATUSES)
      .executeTakeFirstOrThrow(),
};

export const localRoutes: Handlers<typeof local> = {
  hold: ({ presence }, { client }, { closed }) => ({ type: 'text/plain', open: () => presence.hold(client, closed) }),
  release: async ({ presence }, { client }, { closed }) => ({ stopping: await presence.release(client, closed) }),
  adminPassword: (context, { renew }) => issueAdminPassword(context, renew),
};
