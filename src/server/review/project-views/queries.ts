import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { projects } from '../../../core/contract/projects.js';
import { visibleProjects, type ProjectRow, type Scope } from '../../laboratory/access/projects.js';
import { contains, fetchPage, within, type PageOfRows } from '../../platform/database/paging.js';
import type { Services } from '../../platform/services.js';
import { SAMPLES_COUNT } from './views.js';

export function listProjects(
  context: Scope & Pick<Services, 'clock'>,
  input: ParsedInputOf<typeof projects.list>,
): Promise<PageOfRows<ProjectRow>> {
  let query = visibleProjects(context)
    .selectAll()
    .where(within('created', input, context));
  if (input.search) query = query.where(contains('folded', input.search));
  if (input.name) query = query.where('name', '=', input.name);
  if (input.panel) query = query.where('panel_id', 'in', input.panel);
  const sortBy = { id: 'id', name: 'folded', date: 'created', samples_count: SAMPLES_COUNT } as const;
  return fetchPage(query, input, sortBy);
}
