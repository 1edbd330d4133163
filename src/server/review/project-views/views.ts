import { sql } from 'kysely';
import type { Project } from '../../../core/contract/projects.js';
import type { ProjectRow } from '../../laboratory/access/projects.js';
import { idsOf } from '../../platform/database/paging.js';
import type { Services } from '../../platform/services.js';
import { databasesOfProjects } from '../mutations/project-databases.js';

export const SAMPLES_COUNT = sql<number>`(
  select count(*) from samples where samples.project_id = projects.id and samples.deleted is null
)`;

export async function projectViews({ db }: Pick<Services, 'db'>, rows: ProjectRow[]): Promise<Project[]> {
  const ids = idsOf(rows, (row) => row.id);
  const facts = await db
    .selectFrom('projects')
    .innerJoin('users', 'users.id', 'projects.owner_id')
    .leftJoin('panels', 'panels.id', 'projects.panel_id')
    .select(['projects.id', 'users.email', 'panels.name as panelName', SAMPLES_COUNT.as('samples_count')])
    .where('projects.id', 'in', ids)
    .execute();
  const shares = await db
    .selectFrom('project_shares')
    .select(['project_id', 'email'])
    .where('project_id', 'in', ids)
    .orderBy('email')
    .execute();
  const databases = await databasesOfProjects(db, ids);
  const factsById = new Map(facts.map((fact) => [fact.id, fact]));
  return rows.map((row) => {
    const { email = '', panelName, samples_count = 0 } = factsById.get(row.id) ?? {};
    return {
      id: row.id,
      name: row.name,
      samples_count,
      date: row.created,
      panel: row.panel_id === null ? null : { id: row.panel_id, name: panelName ?? '' },
      categories: databases.flatMap(({ project_id, ...database }) => (project_id === row.id ? database : [])),
      ai: row.ai === 1,
      genome_version: row.assembly,
      owner: { id: row.owner_id, email },
      shared_with: shares.filter((share) => share.project_id === row.id).map((share) => share.email),
    };
  });
}
