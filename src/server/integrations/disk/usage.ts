import { sql } from 'kysely';
import { DISK_PARTS, type disk } from '../../../core/contract/disk.js';
import type { ParsedInputOf } from '../../../core/contract/endpoint.js';
import { visibleProjects, type Scope } from '../../laboratory/access/projects.js';
import type { Database } from '../../platform/database/open.js';
import { contains, fetchPage } from '../../platform/database/paging.js';
import type { ReplyOf } from '../../platform/requests/handler.js';
import type { Services } from '../../platform/services.js';
import { storedUploads } from './queries.js';
import { awaitSizes } from './sizes.js';

/** PostgreSQL's sum of big integers is of another type. */
const sumOf = (column: string) => sql<number>`cast(coalesce(sum(${sql.ref(column)}), 0) as bigint)`;
const orZero = (column: string) => sql<number>`coalesce(${sql.ref(column)}, 0)`;

/** Each is a row for a project. */
function sumsByProject(db: Database) {
  const files = storedUploads(db)
    .innerJoin('samples', 'samples.id', 'uses.sample_id')
    .select(['samples.project_id', 'files.id', 'files.size'])
    .distinct();
  const analyses = db
    .selectFrom('analyses')
    .innerJoin('samples', 'samples.id', 'analyses.sample_id')
    .select('samples.project_id')
    .groupBy('samples.project_id');
  return {
    uploads: db
      .selectFrom(files.as('used'))
      .select(['project_id', sumOf('size').as('bytes')])
      .groupBy('project_id'),
    analyses: analyses.select([sumOf('reads_bytes').as('reads'), sumOf('other_bytes').as('bytes')]),
    runs: analyses
      .innerJoin('annotation_runs', 'annotation_runs.analysis_id', 'analyses.id')
      .select(sumOf('annotation_runs.bytes').as('bytes')),
  };
}

export async function listUsage(
  context: Scope & Pick<Services, 'storage' | 'variants'>,
  input: ParsedInputOf<typeof disk.usage>,
): Promise<ReplyOf<typeof disk.usage>> {
  const { db } = context;
  const unmeasured = await awaitSizes(context);
  const { uploads, analyses, runs } = sumsByProject(db);
  const upload = orZero('uploads.bytes');
  const alignment = orZero('analysed.reads');
  const result = sql<number>`${orZero('analysed.bytes')} + ${orZero('runs.bytes')}`;
  const projects = visibleProjects(context)
    .leftJoin(uploads.as('uploads'), 'uploads.project_id', 'projects.id')
    .leftJoin(analyses.as('analysed'), 'analysed.project_id', 'projects.id')
    .leftJoin(runs.as('runs'), 'runs.project_id', 'projects.id')
    .$if(Boolean(input.search), (query) => query.where(contains('projects.folded', input.search ?? '')))
    .select([
      'projects.id',
      'projects.name',
      'projects.folded',
      upload.as('upload_size'),
      alignment.as('alignment_size'),
      result.as('result_size'),
      sql<number>`${upload} + ${alignment} + ${result}`.as('size'),
    ]);
  const listed = db.selectFrom(projects.as('listed'));
  const { count, rows } = await fetchPage(
    listed.selectAll(),
    { ...input, ordering: input.ordering ?? '-size' },
    {
      id: 'id',
      name: 'folded',
      upload_size: 'upload_size',
      alignment_size: 'alignment_size',
      result_size: 'result_size',
      size: 'size',
    },
  );
  const total = await listed.select(DISK_PARTS.map((part) => sumOf(part).as(part))).executeTakeFirstOrThrow();
  return { count, results: rows.map(({ folded: _folded, ...row }) => row), total, unmeasured };
}
