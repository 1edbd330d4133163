import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { Organization, organizations } from '../../../core/contract/users.js';
import { InputError } from '../../../core/errors.js';
import { now } from '../../platform/clock.js';
import { runChange } from '../../platform/database/change.js';
import { isUniqueViolation } from '../../platform/database/open.js';
import { fold } from '../../platform/database/values.js';
import { fieldError } from '../../platform/errors.js';
import { notify } from '../../platform/events.js';
import { changedFields } from '../../platform/requests/changed-fields.js';
import type { Context } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { lockOrganization, requireOrganization } from './queries.js';

declare module '../../platform/events.js' {
  interface Events {
    organizationRemoving: { id: number };
  }
}

function explainClash(error: unknown): never {
  throw isUniqueViolation(error) ? fieldError('name', 'server:organization.nameTaken') : error;
}

export async function createOrganization(
  context: Pick<Services, 'clock' | 'db'>,
  name: string,
): Promise<Organization> {
  const { id } = await context.db
    .insertInto('organizations')
    .values({ name, folded: fold(name), created: now(context) })
    .returning('id')
    .executeTakeFirstOrThrow()
    .catch(explainClash);
  return requireOrganization(context.db, id);
}

export function editOrganization(
  context: Pick<Services, 'db'>,
  { id, was, ...edits }: ParsedInputOf<typeof organizations.update>,
): Promise<Organization> {
  return runChange(context, async ({ db }) => {
    const { name } = changedFields(await lockOrganization(db, id), edits, was);
    if (name !== undefined)
      await db
        .updateTable('organizations')
        .set({ name, folded: fold(name) })
        .where('id', '=', id)
        .execute()
        .catch(explainClash);
    return requireOrganization(db, id);
  });
}

export function removeOrganization(context: Context, id: number): Promise<void> {
  return runChange(context, async (context) => {
    const { db } = context;
    const { users_count } = await lockOrganization(db, id);
    if (users_count > 0 && context.caller.role !== 'admin') throw new InputError('server:support.hasMembers');
    await notify(context, 'organizationRemoving', { id });
    await db.deleteFrom('organizations').where('id', '=', id).execute();
  });
}
