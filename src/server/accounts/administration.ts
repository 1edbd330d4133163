import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import type { users } from '../../core/contract/users.js';
import { InputError } from '../../core/errors.js';
import { BALANCE_KOPECKS } from '../billing/money.js';
import { contains, fetchPage } from '../database/paging.js';
import { definedOnly, toBit } from '../database/values.js';
import { fieldError } from '../http/errors.js';
import type { Context, Handlers } from '../http/handler.js';
import { requireTemplateChoices } from '../reports/templates.js';
import { firstAdmin } from './first-admin.js';
import { revokeTokens } from './tokens.js';
import {
  FILES_BYTES,
  insertUser,
  requireUser,
  updateUser,
  userView,
  userViews,
  type UserChanges,
} from './users.js';

const SORT_BY = {
  ...({ id: 'id', email: 'email', role: 'role', last_name: 'last_name', created: 'created' } as const),
  balance: BALANCE_KOPECKS,
  total_files_size: FILES_BYTES,
};

async function changesFrom(
  { db, caller }: Context,
  edits: Omit<ParsedInputOf<typeof users.update>, 'id'>,
): Promise<UserChanges> {
  const { organization, is_active, email_confirmed, ...plain } = edits;
  if (edits.role === 'admin' && caller.role !== 'admin')
    throw fieldError('role', 'server:account.adminsOnly');
  if (
    organization &&
    !(await db.selectFrom('organizations').select('id').where('id', '=', organization).executeTakeFirst())
  ) {
    throw fieldError('organization', 'server:organization.notFound', { id: organization });
  }
  await requireTemplateChoices(db, edits);
  return definedOnly({
    ...plain,
    organization_id: organization,
    is_active: is_active === undefined ? undefined : toBit(is_active),
    email_confirmed: email_confirmed === undefined ? undefined : toBit(email_confirmed),
  });
}

export const userRoutes: Handlers<typeof users> = {
  async list({ db }, input) {
    let query = db.selectFrom('users').selectAll();
    if (input.search) query = query.where(contains('folded', input.search));
    if (input.role) query = query.where('role', 'in', input.role);
    if (input.organization) query = query.where('organization_id', '=', input.organization);
    if (input.is_active !== undefined) query = query.where('is_active', '=', toBit(input.is_active));
    const { count, rows } = await fetchPage(query, input, SORT_BY);
    return { count, results: await userViews(db, rows) };
  },

  get: async (context, { id }) => userView(context.db, await requireUser(context, id)),

  create: async (context, { email, password, ...edits }) =>
    userView(
      context.db,
      await insertUser(context, { ...(await changesFrom(context, edits)), email, password }),
    ),

  async update(context, { id, ...edits }) {
    const { caller } = context;
    const changes = await changesFrom(context, edits);
    const saved = await context.db.transaction().execute(async (db) => {
      // Two administrators who demote each other at once must not both succeed.
      await db.updateTable('users').set({ role: 'admin' }).where('role', '=', 'admin').execute();
      const user = await requireUser({ db }, id);
      const isNewRole = changes.role !== undefined && changes.role !== user.role;
      if (user.role === 'admin' && caller.role !== 'admin') throw new InputError('server:account.adminsOnly');
      // As an expert, support would see patients without log-in-as.
      if (isNewRole && caller.role !== 'admin' && [caller.id, caller.actingUserId].includes(id))
        throw fieldError('role', 'server:account.ownRole');
      const updated = await updateUser(db, user, changes);
      if (!(await firstAdmin(db))) throw new InputError('server:account.lastAdmin');
      // A session names its role, and a log-in-as session rests on the roles of both people.
      if (isNewRole || !updated.is_active) await revokeTokens(db, id, updated.is_active ? 'sessions' : 'all');
      return updated;
    });
    return userView(context.db, saved);
  },
};
