import type { Reference } from '../../../core/analysis/reference.js';
import { resolveReference } from '../../../pipeline/references/registry.js';
import { fromJson } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { requireProject, type Scope } from '../access/projects.js';
import { acceptReference } from '../references/rules.js';

/** The project's reference; else the registered one that is named, or the default. */
export async function askedReference(
  context: Scope & Pick<Services, 'config'>,
  { project_id, reference }: { project_id?: number; reference?: string },
): Promise<Reference> {
  if (project_id === undefined) return (await acceptReference(context, { reference })).reference;
  return resolveReference(
    context.config.home,
    fromJson((await requireProject(context, project_id)).reference),
  );
}
