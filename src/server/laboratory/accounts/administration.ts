import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { users } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import { runChange } from '../../platform/database/change.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { definedOnly, toBit } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Handlers } from '../../platform/requests/handler.js';
import { BALANCE_KOPECKS } from '../money.js';
import { firstAdmin } from './first-admin.js';
import { sendLink } from './letters.js';
import { hashPassword } from './passwords.js';
import { requireMayChange, requireMayCreate } from './support.js';
import { requireTemplateChoices } from './template-choices.js';
import { revokeTokens } from './tokens.js';
import {
  FILES_BYTES,
  insertUser,
  lockUser,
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
  db: Database,
  edits: Omit<ParsedInputOf<typeof users.update>, 'id' | 'was'>,
): Promise<UserChanges> {
  const { organization, is_active, email_confirmed, ...plain } = edits;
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

  async create(context, account) {
    requireMayCreate(context.caller, account);
    const { email, password, ...profile } = account;
    const password_hash = password === undefined ? null : await hashPassword(password);
    const created = await runChange(context, async (context) =>
      insertUser(context, {
        // The letter's link is what confirms the address of someone who is invited.
        email_confirmed: toBit(password !== undefined),
        ...(await changesFrom(context.db, profile)),
        email,
        password_hash,
        created_by: context.caller.id,
      }),
    );
    if (password === undefined) await sendLink(context, 'invite', created.id, email);
    return userView(context.db, created);
  },

  async update(context, { id, was, ...edits }) {
    const saved = await runChange(context, async ({ db }) => {
      // Two administrators who demote each other at once must not both succeed.
      await db.updateTable('users').set({ role: 'admin' }).where('role', '=', 'admin').execute();
      const user = await lockUser(db, id);
      const current = { ...(await userView(db, user)), organization: user.organization_id };
      const changes = changedFields(current, edits, was);
      requireMayChange(context.caller, user, changes);
      const updated = await updateUser(db, user, await changesFrom(db, changes));
      if (!(await firstAdmin(db))) throw new InputError('server:account.lastAdmin');
      // A session names its role, and a log-in-as session rests on the roles of both people.
      if (changes.role || !updated.is_active)
        await revokeTokens(db, id, updated.is_active ? 'sessions' : 'all');
      return updated;
    });
    return userView(context.db, saved);
  },
};
