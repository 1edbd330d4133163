import type { Page } from '../../../core/contract/common.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import type { ListedReport, reports } from '../../../core/contract/reports.js';
import { accessibleProjects, type Scope } from '../../laboratory/access/projects.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import { SIGNED_COLUMNS, signedView } from './versions.js';

const REPORT_NUMBER = /^#?(\d{1,9})(?:-(\d{1,9}))?$/;

/** It reads nothing of a report's content, so a purged patient is neither named nor found by name. */
export async function listSigned(
  context: Scope,
  input: ParsedInputOf<typeof reports.signed>,
): Promise<Page<ListedReport>> {
  const { search, only_deleted } = input;
  let query = context.db
    .selectFrom('signed_reports')
    .innerJoin('samples', 'samples.id', 'signed_reports.sample_id')
    .innerJoin('projects', 'projects.id', 'samples.project_id')
    .leftJoin('annotation_runs', 'annotation_runs.id', 'signed_reports.annotation_run_id')
    .select(SIGNED_COLUMNS)
    .select(['samples.name', 'samples.deleted', 'samples.purged', 'samples.project_id'])
    .select([
      'projects.name as project',
      'projects.deleted as project_deleted',
      'projects.purged as project_purged',
    ])
    .where('samples.project_id', 'in', accessibleProjects(context).select('projects.id'));
  if (only_deleted)
    query = query.where((eb) => eb('samples.deleted', 'is not', null).or('projects.deleted', 'is not', null));
  if (search) {
    const [, sampleId = 0, version] = REPORT_NUMBER.exec(search) ?? [];
    query = query.where((eb) =>
      eb.or([
        contains(['samples.folded', 'samples.patient_folded', 'projects.folded'], search),
        eb.and([
          eb('samples.id', '=', Number(sampleId)),
          ...(version ? [eb('signed_reports.version', '=', Number(version))] : []),
        ]),
      ]),
    );
  }
  const { count, rows } = await fetchPage(query, input, {
    id: 'signed_reports.id',
    created: 'signed_reports.created',
  });
  for (const row of rows) context.accessed.samples.set(row.sample_id, row.project_id);
  const results = rows.map((row) => ({
    ...signedView(row),
    sample: { id: row.sample_id, name: row.purged ? null : row.name },
    project: { id: row.project_id, name: row.project_purged ? null : row.project },
    is_deleted: (row.deleted ?? row.project_deleted) !== null,
  }));
  return { count, results };
}
