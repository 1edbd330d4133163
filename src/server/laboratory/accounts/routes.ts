import type { users } from '../../../core/contract/users.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { listUsers, requireUser } from './queries.js';
import { createUser, editUser } from './rules.js';
import { userView, userViews } from './views.js';

export const userRoutes: Handlers<typeof users> = {
  async list({ db }, input) {
    const { count, rows } = await listUsers(db, input);
    return { count, results: await userViews(db, rows) };
  },
  get: async (context, { id }) => userView(context.db, await requireUser(context, id)),
  create: async (context, account) => userView(context.db, await createUser(context, account)),
  update: async (context, edits) => userView(context.db, await editUser(context, edits)),
};
