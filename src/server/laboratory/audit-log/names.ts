// An event holds ids, and the names are looked up when it is read. So a purge, which cannot change an event, still
// takes a patient's name out of the trail.
import type { AuditEvent } from '../../../core/contract/audit.js';
import {
  asId,
  loadNames,
  MUTATIONS,
  objectIdOf,
  objectsOf,
  PACKAGES,
  type NamedRows,
} from '../../platform/audit/objects.js';
import type { Database } from '../../platform/database/open.js';
import { idsOf } from '../../platform/database/paging.js';
import { PURGED_NAME, PURGING } from '../access/purged.js';

export type BareEvent = Omit<AuditEvent, 'description' | 'project_name' | 'sample_name'>;

/** As they are now. Undefined is what the event does not have, or what has been deleted or purged. */
export interface EventNames {
  user?: string;
  actingUser?: string;
  project?: string;
  sample?: string;
  object?: string;
  mutation?: string;
  package?: string;
}

async function namesOfUnpurged(db: Database, table: 'projects' | 'samples', ids: number[]) {
  const rows = await db.selectFrom(table).select(['id', 'name', 'deleted']).where('id', 'in', ids).execute();
  return new Map(rows.filter(({ deleted }) => deleted !== PURGING).map(({ id, name }) => [id, name]));
}

async function namesOfPeople(db: Database, events: BareEvent[]) {
  const ids = [
    ...idsOf(events, ({ user }) => user?.id ?? null),
    ...idsOf(events, ({ acting_user }) => acting_user?.id ?? null),
  ];
  const rows = await db
    .selectFrom('users')
    .select(['id', 'first_name', 'last_name'])
    .where('id', 'in', ids)
    .execute();
  return new Map(rows.map(({ id, first_name, last_name }) => [id, `${first_name} ${last_name}`.trim()]));
}

/** In the order of `events`, with one query for each table. */
export async function namesOf(db: Database, events: BareEvent[]): Promise<EventNames[]> {
  const load = (rows: NamedRows, idOf: (event: BareEvent) => number | undefined) =>
    loadNames(
      db,
      rows,
      events.flatMap((event) => idOf(event) ?? []),
    );
  const people = await namesOfPeople(db, events);
  const projects = await namesOfUnpurged(
    db,
    'projects',
    idsOf(events, (event) => event.project_id),
  );
  const samples = await namesOfUnpurged(
    db,
    'samples',
    idsOf(events, (event) => event.sample_id),
  );
  const mutations = await load(MUTATIONS, ({ details }) => asId(details.mutation_id));
  const packages = await load(PACKAGES, ({ details }) => asId(details.product_id));
  const objects = new Map<NamedRows | undefined, Map<number, string>>();
  for (const rows of new Set(events.flatMap(({ operation }) => objectsOf(operation) ?? [])))
    objects.set(
      rows,
      await load(rows, ({ operation, details }) =>
        objectsOf(operation) === rows ? objectIdOf(details) : undefined,
      ),
    );

  return events.map(({ user, acting_user, project_id, sample_id, operation, details }) => {
    const object = objects.get(objectsOf(operation))?.get(objectIdOf(details) ?? 0);
    return {
      user: people.get(user?.id ?? 0),
      actingUser: people.get(acting_user?.id ?? 0),
      project: projects.get(project_id ?? 0),
      sample: samples.get(sample_id ?? 0),
      object: object === PURGED_NAME ? undefined : object,
      mutation: mutations.get(asId(details.mutation_id) ?? 0),
      package: packages.get(asId(details.product_id) ?? 0),
    };
  });
}
