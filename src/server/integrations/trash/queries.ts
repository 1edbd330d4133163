import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { TRASH_DAYS, type trash, type TrashKind } from '../../../core/contract/trash.js';
import { accessibleProjects, visibleProjects, type Scope } from '../../laboratory/access/projects.js';
import { PURGING } from '../../laboratory/access/purged.js';
import { DAY_MS, now } from '../../platform/clock.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';

export interface TrashedRow {
  id: number;
  name: string;
  project_id: number;
  project_name: string;
  deleted: string;
}

/** What the caller could see before it was deleted. A deleted project's samples come and go with it. */
function trashed(context: Scope & Pick<Services, 'clock'>, kind: TrashKind) {
  const projects = accessibleProjects(context).select([
    'id',
    'name',
    'folded',
    'deleted',
    'purged',
    'id as project_id',
    'name as project_name',
    'folded as patient_folded',
  ]);
  const samples = context.db
    .selectFrom('samples')
    .select(['id', 'name', 'folded', 'deleted', 'purged', 'project_id', 'patient_folded'])
    .select((eb) =>
      eb
        .selectFrom('projects')
        .select('projects.name')
        .whereRef('projects.id', '=', 'samples.project_id')
        .$asScalar()
        .as('project_name'),
    )
    .where('project_id', 'in', visibleProjects(context).select('projects.id'));
  return context.db
    .selectFrom(kind === 'projects' ? projects.as('items') : samples.as('items'))
    .select(['id', 'name', 'project_id', 'project_name', 'deleted'])
    .where('deleted', '>', now(context, -TRASH_DAYS * DAY_MS))
    .where('purged', 'is', null)
    .$narrowType<{ deleted: string }>();
}

export async function requireTrashed(
  context: Scope & Pick<Services, 'clock'>,
  kind: TrashKind,
  id: number,
): Promise<TrashedRow> {
  const item = await trashed(context, kind).where('id', '=', id).executeTakeFirst();
  if (!item) throw notFound('server:trash.notFound', id);
  if (kind === 'projects') context.accessed.projects.add(id);
  else context.accessed.samples.set(id, item.project_id);
  return item;
}

/** Such an item is no longer in the trash, though it may not be erased yet. */
export async function isPurgeBegun(context: Scope, kind: TrashKind, id: number): Promise<boolean> {
  const item = await context.db
    .selectFrom(kind)
    .select('id')
    .where('id', '=', id)
    .where('deleted', '=', PURGING)
    .where(kind === 'projects' ? 'id' : 'project_id', 'in', accessibleProjects(context).select('projects.id'))
    .executeTakeFirst();
  return item !== undefined;
}

export function listTrashed(
  context: Scope & Pick<Services, 'clock'>,
  { kind, search, ...page }: ParsedInputOf<typeof trash.list>,
): Promise<{ count: number; rows: TrashedRow[] }> {
  let query = trashed(context, kind);
  if (search) query = query.where(contains(['folded', 'patient_folded'], search));
  return fetchPage(
    query,
    { ordering: '-deleted', ...page },
    { id: 'id', name: 'folded', deleted: 'deleted' },
  );
}
