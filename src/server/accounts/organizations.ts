import { sql } from 'kysely';
import type { Organization, organizations } from '../../core/contract/users.js';
import { isUniqueViolation, type Database } from '../database/open.js';
import { contains, fetchPage } from '../database/paging.js';
import { fold } from '../database/values.js';
import { fieldError, notFound } from '../http/errors.js';
import type { Handlers } from '../http/handler.js';
import { now } from '../services.js';

const USERS_COUNT = sql<number>`(select count(*) from users where users.organization_id = organizations.id)`;

const selectOrganizations = (db: Database) =>
  db.selectFrom('organizations').select(['id', 'name', 'created', USERS_COUNT.as('users_count')]);

async function requireOrganization(db: Database, id: number): Promise<Organization> {
  const organization = await selectOrganizations(db).where('id', '=', id).executeTakeFirst();
  if (!organization) throw notFound('server:organization.notFound', id);
  return organization;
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

  async update({ db }, { id, name }) {
    await db
      .updateTable('organizations')
      .set({ name, folded: fold(name) })
      .where('id', '=', id)
      .execute()
      .catch(explainClash);
    return requireOrganization(db, id);
  },

  async remove({ db }, { id }) {
    await requireOrganization(db, id);
    await db.deleteFrom('organizations').where('id', '=', id).execute();
    return {};
  },
};
