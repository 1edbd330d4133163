import type { accounts } from '../../../core/contract/accounts.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { requireUser } from '../accounts/queries.js';
import { editOwnProfile } from '../accounts/rules.js';
import { userView } from '../accounts/views.js';
import { changeEmail, changePassword, logIn, logInAs, logOut } from './rules.js';

export const accountRoutes: Handlers<typeof accounts> = {
  login: (context, credentials, { ip }) => logIn(context, credentials, ip),
  async logout(context) {
    await logOut(context);
    return {};
  },
  loginAs: (context, { id }) => logInAs(context, id),
  me: async (context) => userView(context.db, await requireUser(context, context.caller.id)),
  updateMe: editOwnProfile,
  async changeEmail(context, input) {
    await changeEmail(context, input);
    return {};
  },
  async changePassword(context, input) {
    await changePassword(context, input);
    return {};
  },
};
