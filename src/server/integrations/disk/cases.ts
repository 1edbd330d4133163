// Whose reads may go. They are needed for as long as any case of the same person or family is unfinished.
import { sql, type ExpressionBuilder } from 'kysely';
import { ACTIVE_TASK_STATUSES } from '../../../core/contract/jobs.js';
import type { Database } from '../../platform/database/open.js';
import type { Tables } from '../../platform/database/tables.js';

const ROWS_AT_ONCE = 2000;

export interface Case {
  id: number;
  project_id: number;
  patient_id: string | null;
  father_id: number | null;
  mother_id: number | null;
  normal_id: number | null;
  isUnfinished: boolean;
  /** When it was last signed or analysed. */
  since: string;
}

const linksOf = ({ father_id, mother_id, normal_id }: Case) =>
  [father_id, mother_id, normal_id].filter((id) => id !== null);

type Choice = (eb: ExpressionBuilder<Tables, 'samples'>) => ReturnType<typeof eb.or>;

/** A sample in the trash counts, since it may come back. */
async function loadCases(db: Database, choice: Choice, limit?: number): Promise<Case[]> {
  const latest = (table: 'signed_reports' | 'analyses') =>
    sql<string | null>`(select max(created) from ${sql.table(table)} where sample_id = samples.id)`;
  const rows = await db
    .selectFrom('samples')
    .select(['id', 'project_id', 'patient_id', 'father_id', 'mother_id', 'normal_id', 'status', 'created'])
    .select([latest('signed_reports').as('signed'), latest('analyses').as('analysed')])
    .where('purged', 'is', null)
    .where(choice)
    .orderBy('id')
    .$if(limit !== undefined, (query) => query.limit(limit!))
    .execute();
  const jobs = await db
    .selectFrom('jobs')
    .select('sample_id')
    .where('status', 'in', ACTIVE_TASK_STATUSES)
    .execute();
  const busy = new Set(jobs.map(({ sample_id }) => sample_id));
  return rows.map(({ status, created, signed, analysed, ...row }) => ({
    ...row,
    // A case that was closed elsewhere and imported may still await its analysis.
    isUnfinished: status === 'open' || busy.has(row.id) || (analysed === null && signed === null),
    since: [created, signed ?? '', analysed ?? ''].sort().at(-1)!,
  }));
}

export async function allCases(db: Database): Promise<Case[]> {
  const cases: Case[] = [];
  for (;;) {
    const batch = await loadCases(db, (eb) => eb('id', '>', cases.at(-1)?.id ?? 0), ROWS_AT_ONCE);
    cases.push(...batch);
    if (batch.length < ROWS_AT_ONCE) return cases;
  }
}

/** These, and all that links lead to from them. */
export async function casesAround(db: Database, ids: number[]): Promise<Case[]> {
  const found = new Map<number, Case>();
  for (let added = await loadCases(db, (eb) => eb('id', 'in', ids)); added.length > 0;) {
    for (const each of added) found.set(each.id, each);
    const linked = added.flatMap((each) => [each.id, ...linksOf(each)]);
    const patients = added.flatMap(({ patient_id }) => patient_id ?? []);
    const near = await loadCases(db, (eb) =>
      eb.or([
        ...(['id', 'father_id', 'mother_id', 'normal_id'] as const).map((column) => eb(column, 'in', linked)),
        ...(patients.length > 0 ? [eb('patient_id', 'in', patients)] : []),
      ]),
    );
    added = near.filter(({ id }) => !found.has(id));
  }
  return [...found.values()];
}

/** The ids of those that are unfinished, or linked to one that is: by a pedigree, as a pair, or as one patient of a project. */
function neededAmong(cases: Case[]): Set<number | string> {
  const neighbours = new Map<number | string, (number | string)[]>();
  const link = (from: number | string, to: number | string) =>
    neighbours.get(from)?.push(to) ?? neighbours.set(from, [to]);
  for (const each of cases) {
    const patient = each.patient_id === null ? [] : [`${each.project_id} ${each.patient_id}`];
    for (const other of [...linksOf(each), ...patient]) {
      link(each.id, other);
      link(other, each.id);
    }
  }
  const needed = new Set<number | string>(cases.filter((each) => each.isUnfinished).map(({ id }) => id));
  for (const each of needed) for (const other of neighbours.get(each) ?? []) needed.add(other);
  return needed;
}

/** Of the finished cases that nothing has happened to since the cutoff: those whose reads may go, and the rest. */
export function sortCases(cases: Case[], cutoff: string): { due: Set<number>; held: Set<number> } {
  const needed = neededAmong(cases);
  const old = cases.filter(({ isUnfinished, since }) => !isUnfinished && since <= cutoff).map(({ id }) => id);
  return {
    due: new Set(old.filter((id) => !needed.has(id))),
    held: new Set(old.filter((id) => needed.has(id))),
  };
}
