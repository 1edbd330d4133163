import { sql } from 'kysely';
import type { Page } from '../../../core/contract/common.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Organization, organizations } from '../../../core/contract/users.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';

const USERS_COUNT = sql<number>`(select count(*) from users where users.organization_id = organizations.id)`;

const selectOrganizations = (db: Database) =>
  db.selectFrom('organizations').select(['id', 'name', 'created', USERS_COUNT.as('users_count')]);

export async function requireOrganization(db: Database, id: number): Promise<Organization> {
  const organization = await selectOrganizations(db).where('id', '=', id).executeTakeFirst();
  if (!organization) throw notFound('server:organization.notFound', id);
  return organization;
}

export async function lockOrganization(db: Database, id: number): Promise<Organization> {
  await db
    .updateTable('organizations')
    .set((eb) => ({ name: eb.ref('name') }))
    .where('id', '=', id)
    .execute();
  return requireOrganization(db, id);
}

export async function listOrganizations(
  db: Database,
  input: ParsedInputOf<typeof organizations.list>,
): Promise<Page<Organization>> {
  let query = selectOrganizations(db);
  if (input.search) query = query.where(contains('folded', input.search));
  const { count, rows } = await fetchPage(query, input, { id: 'id', name: 'folded', created: 'created' });
  return { count, results: rows };
}
