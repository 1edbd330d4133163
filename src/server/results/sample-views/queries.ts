import { sql } from 'kysely';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { samples } from '../../../core/contract/samples.js';
import { requireProject, type Scope } from '../../laboratory/access/projects.js';
import { visibleSamples, type SampleRow } from '../../laboratory/access/samples.js';
import { contains, fetchPage, within, type PageOfRows } from '../../platform/database/paging.js';
import { fold } from '../../platform/database/values.js';
import type { Services } from '../../platform/services.js';
import { withKnownFaults } from '../published/known-faults.js';

const SORT_BY = {
  id: 'id',
  name: 'folded',
  created: 'created',
  status: 'status',
  type_vc: 'type_vc',
  variants_count: sql`(select variants_count from annotation_runs where annotation_runs.id = samples.annotation_run_id)`,
} as const;

const PANEL_ID = sql<number>`coalesce(panel_id, (select panel_id from projects where projects.id = samples.project_id))`;

export async function listSamples(
  context: Scope & Pick<Services, 'clock'>,
  input: ParsedInputOf<typeof samples.list>,
): Promise<PageOfRows<SampleRow>> {
  const { db } = context;
  const { search, panel, phenotypes, task_status, parent_ids } = input;
  let query = visibleSamples(context)
    .selectAll()
    .where(within('created', input, context));
  if (input.project_id)
    query = query.where('project_id', '=', (await requireProject(context, input.project_id)).id);
  if (input.ids) query = query.where('id', 'in', input.ids);
  if (parent_ids)
    query = query.where((eb) =>
      eb.or([eb('father_id', 'in', parent_ids), eb('mother_id', 'in', parent_ids)]),
    );
  if (input.normal_ids) query = query.where('normal_id', 'in', input.normal_ids);
  if (input.name) query = query.where('name', '=', input.name);
  if (input.status) query = query.where('status', 'in', input.status);
  if (input.type_vc) query = query.where('type_vc', '=', input.type_vc);
  if (input.run) query = query.where('run', '=', input.run);
  if (input.known_faults) query = withKnownFaults(db, query);
  if (search) query = query.where(contains(['folded', 'patient_folded'], search));
  if (panel) query = query.where(PANEL_ID, 'in', panel);
  if (task_status)
    query = query.where(
      'latest_job_id',
      'in',
      db.selectFrom('jobs').select('id').where('status', 'in', task_status),
    );
  if (phenotypes) {
    const named = db.selectFrom('phenotypes').select('id').where('folded', 'in', phenotypes.map(fold));
    query = query.where(
      'id',
      'in',
      db
        .selectFrom('sample_phenotypes')
        .select('sample_id')
        .where('phenotype_id', 'in', named)
        .where('is_absent', '=', 0),
    );
  }
  return fetchPage(query, input, SORT_BY);
}
