import type { Selectable } from 'kysely';
import { InputError } from '../../../core/errors.js';
import { accessibleProjects, type Scope } from '../../laboratory/access/projects.js';
import { listsOf, namedIn } from '../../laboratory/samples/phenotype-lists.js';
import type { Tables } from '../../platform/database/tables.js';
import type { Context } from '../../platform/requests/handler.js';

export type PhenotypeRow = Selectable<Tables['phenotypes']>;

/** One that is in no list is for whoever has all its samples. */
export function requireOwnList({ caller }: Pick<Context, 'caller'>, { list, name }: PhenotypeRow): void {
  if (caller.role !== 'admin' && list !== null && !listsOf(caller).includes(list))
    throw new InputError('server:phenotype.otherList', { name });
}

/**
 * Call it in the transaction that changes or deletes a phenotype. Closed samples get a copy of it as it is, which
 * nobody can edit. The open ones will follow the change, each with an audit event; their number is returned.
 */
export async function spareClosedSamples(context: Scope, phenotype: PhenotypeRow): Promise<number> {
  const { db, accessed } = context;
  const having = db
    .selectFrom('sample_phenotypes')
    .select('sample_id')
    .where('phenotype_id', '=', phenotype.id);
  // The lock keeps any of them from being closed meanwhile.
  const samples = await db
    .updateTable('samples')
    .set((eb) => ({ status: eb.ref('status') }))
    .where('id', 'in', having)
    .returning(['id', 'project_id', 'status'])
    .execute();
  const open = samples.filter(({ status }) => status === 'open');
  const accessible = await accessibleProjects(context).select('projects.id').execute();
  const projectIds = new Set(accessible.map(({ id }) => id));
  if (open.some(({ project_id }) => !projectIds.has(project_id)))
    throw new InputError('review:phenotype.usedByOthers', { name: phenotype.name });
  for (const { id, project_id } of open) accessed.samples.set(id, project_id);

  if (open.length < samples.length) {
    const { name, terms, created } = phenotype;
    const copy = await db
      .insertInto('phenotypes')
      .values({ ...namedIn(null, name), terms, created, is_retired: 1 })
      .returning('id')
      .executeTakeFirstOrThrow();
    await db
      .updateTable('sample_phenotypes')
      .set({ phenotype_id: copy.id })
      .where('phenotype_id', '=', phenotype.id)
      .where('sample_id', 'in', db.selectFrom('samples').select('id').where('status', '!=', 'open'))
      .execute();
  }
  return open.length;
}
