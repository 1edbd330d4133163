import type { User } from '../../../core/contract/accounts.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf, only } from '../../platform/database/paging.js';
import { BALANCE_KOPECKS, toRoubles } from '../money.js';
import { FILES_BYTES, type UserRow } from './queries.js';

export async function userViews(db: Database, rows: UserRow[]): Promise<User[]> {
  const facts = await db
    .selectFrom('users')
    .leftJoin('organizations', 'organizations.id', 'users.organization_id')
    .select([
      'users.id',
      'organizations.name as organization',
      BALANCE_KOPECKS.as('kopecks'),
      FILES_BYTES.as('bytes'),
    ])
    .where(
      'users.id',
      'in',
      idsOf(rows, (row) => row.id),
    )
    .execute();
  const factsById = new Map(facts.map((fact) => [fact.id, fact]));
  return rows.map(({ id, uuid, email, role, first_name, last_name, discount, created, ...row }) => {
    const { organization, kopecks = 0, bytes = 0 } = factsById.get(id) ?? {};
    return {
      id,
      uuid,
      email,
      role,
      first_name,
      last_name,
      discount,
      created,
      email_confirmed: row.email_confirmed === 1,
      is_active: row.is_active === 1,
      report_template_germ: row.report_template_germ,
      report_template_somat: row.report_template_somat,
      organization:
        row.organization_id === null ? null : { id: row.organization_id, name: organization ?? '' },
      balance: toRoubles(kopecks),
      total_files_size: bytes,
    };
  });
}

export async function userView(db: Database, row: UserRow): Promise<User> {
  return only(await userViews(db, [row]));
}
