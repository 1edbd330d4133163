import type { accounts, users } from '../../core/contract/accounts.js';
import { InputError } from '../../core/errors.js';
import { fieldError, HttpError } from '../http/errors.js';
import type { Handlers } from '../http/handler.js';
import { isPassword } from './passwords.js';
import { openSession } from './tokens.js';
import { insertUser, requireUser, userView } from './users.js';

export const accountRoutes: Handlers<typeof accounts> = {
  async login(context, { email, password }) {
    const user = await context.db.selectFrom('users').selectAll().where('email', '=', email).executeTakeFirst();
    const isCorrect = await isPassword(password, user?.password_hash);
    if (!user?.is_active || !isCorrect) throw new HttpError(401, 'server:account.loginFailed');
    return openSession(context, user);
  },

  async logout({ db, caller }) {
    if (caller.tokenId !== null) await db.deleteFrom('tokens').where('id', '=', caller.tokenId).execute();
    return {};
  },

  async loginAs(context, { id }) {
    const { caller } = context;
    if (caller.id === id) throw new InputError('core:session.alreadyThatUser');
    if (caller.actingUserId !== null) throw new InputError('core:session.returnFirst');
    const user = await requireUser(context, id);
    if (user.role === 'admin' && caller.role !== 'admin') throw new InputError('server:account.adminsOnly');
    if (!user.is_active) throw new InputError('server:account.inactive');
    return openSession(context, user, caller.id);
  },

  me: async (context) => userView(await requireUser(context, context.caller.id)),
};

export const userRoutes: Handlers<typeof users> = {
  async create(context, input) {
    if (input.role === 'admin' && context.caller.role !== 'admin') throw fieldError('role', 'server:account.adminsOnly');
    return userView(await insertUser(context, input));
  },
};
