// A phenotype can describe one patient, so each is in the list of one organization or one person.
import { randomUUID } from 'node:crypto';
import type { Caller } from '../../platform/caller.js';
import type { Database } from '../../platform/database/open.js';
import { fold } from '../../platform/database/values.js';
import type { Events } from '../../platform/events.js';
import type { Services } from '../../platform/services.js';

export const organizationList = (id: number): string => `O${id}`;

/** A person's lists. New phenotypes go to the first. Support sees no patient data of its organization. */
export function listsOf({
  id,
  role,
  organizationId,
}: Pick<Caller, 'id' | 'role' | 'organizationId'>): [string, ...string[]] {
  const own = `U${id}`;
  return organizationId === null || role === 'support' ? [own] : [organizationList(organizationId), own];
}

/** Those of whoever owns the sample's project. */
export async function listsOfSample(db: Database, sampleId: number): Promise<[string, ...string[]]> {
  const owner = await db
    .selectFrom('samples')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .innerJoin('users', 'users.id', 'projects.owner_id')
    .select(['users.id', 'users.role', 'users.organization_id as organizationId'])
    .where('samples.id', '=', sampleId)
    .executeTakeFirstOrThrow();
  return listsOf(owner);
}

/** The columns that name a phenotype. A list holds a name once. */
export function namedIn(
  list: string | null,
  name: string,
): { list: string | null; name: string; folded: string; list_key: string } {
  const folded = fold(name);
  return { list, name, folded, list_key: list === null ? randomUUID() : `${list} ${folded}` };
}

/** A removed organization's phenotypes stay with the samples that have them. */
export async function unlistPhenotypes(
  { db }: Pick<Services, 'db'>,
  { id }: Events['organizationRemoving'],
): Promise<void> {
  await db.updateTable('phenotypes').set({ list: null }).where('list', '=', organizationList(id)).execute();
}
