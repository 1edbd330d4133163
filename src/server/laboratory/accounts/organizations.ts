import { sql } from 'kysely';
import type { Organization, organizations } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation, type Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { fold } from '../../platform/database/values.js';
import { fieldError, notFound } from '../../platform/errors.js';
import { notify } from '../../platform/events.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Handlers } from '../../platform/requests/handler.js';

declare module '../../platform/events.js' {
  interface Events {
    organizationRemoving: { id: number };
  }
}

const USERS_COUNT = sql<number>`(select count(*) from users where users.organization_id = organizations.id)`;

const selectOrganizations = (db: Database) =>
  db.selectFrom('organizations').select(['id', 'name', 'created', USERS_COUNT.as('users_count')]);

async function requireOrganization(db: Database, id: number): Promise<Organization> {
  const organization = await selectOrganizations(db).where('id', '=', id).executeTakeFirst();
  if (!organization) throw notFound('server:organization.notFound', id);
  return organization;
}

async function lockOrganization(db: Database, id: number): Promise<Organization> {
  await db
    .updateTable('organizations')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireOrganization(db, id);
}

function explainClash(error: unknown): never {
  throw isUniqueViolation(error) ? fieldError('name', 'server:organization.nameTaken') : error;
}

export const organizationRoutes: Handlers<typeof organizations> = {
  async list({ db }, input) {
    const query = input.search
      ? selectOrganizations(db).where(contains('folded', input.search))
      : selectOrganizations(db);
    const { count, rows } = await fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
    return { count, results: rows };
  },

  async create(context, { name }) {
    const { id } = await context.db
      .insertInto('organizations')
      .values({ name, folded: fold(name), created: now(context) })
      .returning('id')
      .executeTakeFirstOrThrow()
      .catch(explainClash);
    return requireOrganization(context.db, id);
  },

  update: (context, { id, was, ...edits }) =>
    runChange(context, async ({ db }) => {
      const { name } = changedFields(await lockOrganization(db, id), edits, was);
      if (name !== undefined)
        await db
          .updateTable('organizations')
          .set({ name, folded: fold(name) })
          .where('id', '=', id)
          .execute()
          .catch(explainClash);
      return requireOrganization(db, id);
    }),

  remove: (context, { id }) =>
    runChange(context, async (context) => {
      const { db } = context;
      const { users_count } = await lockOrganization(db, id);
      if (users_count > 0 && context.caller.role !== 'admin')
        throw new InputError('server:support.hasMembers');
      await notify(context, 'organizationRemoving', { id });
      await db.deleteFrom('organizations').where('id', '=', id).execute();
      return {};
    }),
};
