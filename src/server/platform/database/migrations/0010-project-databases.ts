// Before this, `classify` wrote to a private database of the project's name, one for each reviewer. Those stay attached
// and private, so nothing is lost or opened. A class that was given in the project, and that none of its databases
// disputes, is copied into the project's own. A disputed one is left for a person.
import { sql } from 'kysely';
import type { Migration } from '../migrate.js';
import type { AnyDatabase, Row } from '../snapshot.js';

type Assessment = Record<string, unknown>;

const statements = `
alter table mutation_databases add column project_id integer references projects (id);
create unique index mutation_databases_project on mutation_databases (project_id);
`;

/**
 * By project. The audit trail tells them from the rest of a private database, which may be its owner's own work, or
 * belong to another project of the same name.
 */
async function classifiedKeys(db: AnyDatabase): Promise<Map<number, Set<string>>> {
  const { rows } = await sql<{ project_id: number; input: string }>`
    select project_id, input from audit_events join audit_inputs on event_id = audit_events.id
    where operation = 'classification.classify' and project_id is not null order by audit_events.id`.execute(
    db,
  );
  const keys = new Map<number, Set<string>>();
  for (const { project_id, input } of rows) {
    const { variant_id } = JSON.parse(input) as { variant_id?: string };
    if (variant_id) keys.set(project_id, (keys.get(project_id) ?? new Set<string>()).add(variant_id));
  }
  return keys;
}

/** Only what the project showed: the classes, and the newest texts written for them. Undefined where they differ. */
function agreed(all: Assessment[], mutationType: unknown): Assessment | undefined {
  const classes = new Set(all.map((each) => each.pathogen_class).filter((name) => name !== 'NOCLASS'));
  const relevances = new Set(all.map((each) => each.clinical_relevance).filter((tier) => tier !== null));
  if (classes.size > 1 || relevances.size > 1) return undefined;
  const result: Assessment = {
    mutation_type: mutationType,
    pathogen_class: [...classes][0] ?? 'NOCLASS',
    clinical_relevance: [...relevances][0] ?? null,
    source: '',
    phenotypes: [],
    technical_artifact: null,
  };
  for (const type of ['germ', 'somat']) {
    const scale = type === 'somat' && relevances.size > 0 ? 'clinical_relevance' : 'pathogen_class';
    const agreeing = all.filter((each) => each[scale] === result[scale]);
    for (const text of ['conclusion', 'long_conclusion', 'description'])
      result[`${type}_${text}`] = agreeing.map((each) => each[`${type}_${text}`]).find(Boolean) ?? '';
  }
  return result;
}

async function createOwn(db: AnyDatabase, project: Row): Promise<number> {
  const moment = new Date().toISOString();
  const { rows } = await sql<{ id: number }>`
    insert into mutation_databases (owner_id, project_id, name, folded, is_public, reference, assembly, created)
    select owner_id, id, name, folded || ' P' || id, 0, reference, assembly, ${moment} from projects
    where id = ${project.id} returning id`.execute(db);
  const id = Number(rows[0]?.id);
  await sql`insert into project_databases (project_id, database_id, attached) values (${project.id}, ${id}, ${moment})`.execute(
    db,
  );
  return id;
}

/** The copy keeps the author, the time and the reason of the record's last change. */
async function copyRecord(
  db: AnyDatabase,
  record: Row,
  assessment: Assessment,
  databaseId: number,
): Promise<void> {
  const { cpra, gene, trans, cdna, protein, dbsnp } = JSON.parse(String(record.variant)) as Row;
  const folded = [cpra, gene, trans, cdna, protein, dbsnp].join(' ').toLowerCase();
  const text = JSON.stringify(assessment);
  const { id: _id, ...columns } = record;
  await db
    .insertInto('mutations')
    .values({
      ...columns,
      database_id: databaseId,
      folded,
      pathogen_class: String(assessment.pathogen_class),
      clinical_relevance: assessment.clinical_relevance as number | null,
      technical_artifact: null,
      assessment: text,
    })
    .execute();
  const { rows } = await sql<Row>`
    select key_hash, cpra, user_email, acting_user_email, reason, created from mutation_events
    where database_id = ${record.database_id} and key_hash = ${record.key_hash} order by id desc limit 1`.execute(
    db,
  );
  for (const event of rows)
    await db
      .insertInto('mutation_events')
      .values({ ...event, database_id: databaseId, action: 'added', later: text })
      .execute();
}

async function moveProject(db: AnyDatabase, project: Row, keys: Set<string>): Promise<void> {
  const { rows: reviewers } = await sql<{ id: number }>`
    select id from mutation_databases join project_databases on database_id = id
    where project_databases.project_id = ${project.id} and is_public = 0 and folded = ${project.folded}`.execute(
    db,
  );
  if (reviewers.length === 0) return;
  const { rows } = await sql<Row>`
    select mutations.* from mutations join project_databases using (database_id)
    where project_id = ${project.id} order by updated desc`.execute(db);
  const byKey = new Map<unknown, Row[]>();
  for (const row of rows) byKey.set(row.cpra, [...(byKey.get(row.cpra) ?? []), row]);
  const assessmentOf = (row: Row) => JSON.parse(String(row.assessment)) as Assessment;
  let ownId: number | undefined;
  for (const key of keys) {
    const records = byKey.get(key) ?? [];
    const given = records.find(
      (row) =>
        reviewers.some(({ id }) => id === row.database_id) &&
        (row.pathogen_class !== 'NOCLASS' || row.clinical_relevance !== null),
    );
    const assessment = given && agreed(records.map(assessmentOf), assessmentOf(given).mutation_type);
    if (!assessment) continue;
    ownId ??= await createOwn(db, project);
    await copyRecord(db, given, assessment, ownId);
  }
}

async function moveData(db: AnyDatabase): Promise<void> {
  const keys = await classifiedKeys(db);
  const { rows: projects } =
    await sql<Row>`select id, folded from projects where purged is null order by id`.execute(db);
  for (const project of projects) {
    const classified = keys.get(Number(project.id));
    if (classified) await moveProject(db, project, classified);
  }
}

export const migration: Migration = { statements, moveData };
