// What a project's databases say of its variants, as columns of a sample's table.
import type { SelectQueryBuilder } from 'kysely';
import { AB_OPERATORS, type Assessment, type TechnicalArtifact } from '../../core/contract/mutations.js';
import { PATHOGEN_CLASSES, RELEVANCE_NUMERALS } from '../../core/variants/classes.js';
import type { AnalysedSample } from '../analyses/results.js';
import type { Database } from '../database/open.js';
import type { Tables } from '../database/tables.js';
import { fromJson } from '../database/values.js';
import type { Join } from '../variants/variant-view.js';

type Classes = Pick<Assessment, 'pathogen_class' | 'clinical_relevance'>;

export function projectMutations(
  db: Database,
  projectId: number,
): SelectQueryBuilder<Tables, 'mutations', object> {
  const databases = db
    .selectFrom('project_databases')
    .select('database_id')
    .where('project_id', '=', projectId);
  return db.selectFrom('mutations').where('database_id', 'in', databases);
}

/** The different classes that are given, the most severe first. Giving none is not disagreeing. */
function distinct(all: Classes[]) {
  return {
    pathogen: PATHOGEN_CLASSES.filter(
      (name) => name !== 'NOCLASS' && all.some((each) => each.pathogen_class === name),
    ).reverse(),
    relevance: [1, 2, 3, 4].filter((number) => all.some((each) => each.clinical_relevance === number)),
  };
}

export function mostSevere(all: Classes[]): Classes {
  const { pathogen, relevance } = distinct(all);
  return { pathogen_class: pathogen[0] ?? 'NOCLASS', clinical_relevance: relevance[0] ?? null };
}

function conflictOf(all: Classes[]): string | null {
  const { pathogen, relevance } = distinct(all);
  const disputed = [pathogen, relevance.map((number) => RELEVANCE_NUMERALS[number - 1])];
  return (
    disputed
      .filter((names) => names.length > 1)
      .flat()
      .join('&') || null
  );
}

/** Each is a column that holds the loosest bound which any database sets with that operator. */
const BOUNDS = { '<': 'under', '<=': 'up_to', '>': 'above', '>=': 'at_least' } as const;

function boundsOf(artifacts: TechnicalArtifact[]): object {
  const bounds = AB_OPERATORS.flatMap((operator) => {
    const values = artifacts.flatMap(({ ab }) => (ab?.operator === operator ? ab.value : []));
    const loosest = operator.startsWith('<') ? Math.max : Math.min;
    return values.length > 0 ? [[BOUNDS[operator], loosest(...values)] as const] : [];
  });
  return { ...Object.fromEntries(bounds), is_always: artifacts.some(({ ab }) => ab === null) };
}

/** Unknown, and not false, where there is a bound but the call has no allele balance. */
const IS_ARTIFACT = [
  'coalesce(known.is_always, false)',
  ...Object.entries(BOUNDS).map(
    ([operator, bound]) => `(known.${bound} is not null and stored.ab ${operator} known.${bound})`,
  ),
].join(' or ');

const NOTHING_KNOWN = {
  xMD: 'null::VARCHAR',
  xMD_relevance: 'null::BIGINT',
  xMD_conflict: 'null::VARCHAR',
  technical_artifact: 'false',
};

export async function classesJoin(db: Database, { sample, analysis }: AnalysedSample): Promise<Join> {
  const records = await projectMutations(db, sample.project_id)
    .select(['cpra', 'pathogen_class', 'clinical_relevance', 'technical_artifact'])
    .execute();
  if (records.length === 0) return { columns: NOTHING_KNOWN, clause: '' };
  const byKey = new Map<string, typeof records>();
  for (const record of records) byKey.set(record.cpra, [...(byKey.get(record.cpra) ?? []), record]);
  const rows = [...byKey].map(([cpra, all]) => {
    const artifacts = all
      .flatMap(({ technical_artifact }) => (technical_artifact ? fromJson(technical_artifact) : []))
      .filter(({ panels }) => panels.length === 0 || panels.includes(analysis.panel_id ?? 0));
    return { cpra, ...mostSevere(all), dispute: conflictOf(all), ...boundsOf(artifacts) };
  });
  const shape = {
    ...({ cpra: 'text', pathogen_class: 'text', clinical_relevance: 'integer', dispute: 'text' } as const),
    ...Object.fromEntries(Object.values(BOUNDS).map((bound) => [bound, 'decimal' as const])),
    is_always: 'flag' as const,
  };
  return {
    columns: {
      xMD: 'known.pathogen_class',
      xMD_relevance: 'known.clinical_relevance',
      xMD_conflict: 'known.dispute',
      technical_artifact: `(${IS_ARTIFACT})`,
    },
    clause: 'left join known on known.cpra = stored.id',
    keys: [...byKey.keys()],
    prepare: (bench) => bench.addTable('known', shape, rows),
  };
}
