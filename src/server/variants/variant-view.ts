import { COLUMNS, type Column } from '../../core/variants/columns.js';
import { resultFileKey, type AnalysedSample } from '../analyses/results.js';
import { fromJson } from '../database/values.js';
import type { Context } from '../http/handler.js';
import { loadOutcome, outcomeJoin } from '../interpretation/outcome.js';
import { classesJoin } from '../mutations/classes.js';
import type { Services } from '../services.js';
import { cohortJoin } from './cohort.js';
import { quoteName, readParquet, SQL_TYPES } from './duckdb.js';
import type { Workbench } from './engine.js';
import { PARQUET_FILE } from './parquet.js';

/** Columns that are not in the Parquet, and the join that brings them. */
export interface Join {
  /** Column → its SQL. */
  columns: Record<string, string>;
  clause: string;
  prepare?(bench: Workbench): Promise<void>;
}

/** The registry's columns, and those that the site had configured when the sample was annotated. */
export function columnsOfResult({ run }: AnalysedSample): Record<string, Column> {
  const own = Object.entries(fromJson(run.columns)).filter(([key]) => !Object.hasOwn(COLUMNS, key));
  return {
    ...COLUMNS,
    ...Object.fromEntries(own.map(([key, type]) => [key, { type, origin: 'annotation', source: 'custom' }])),
  };
}

async function decisionsJoin({ db }: Services, { sample, analysis }: AnalysedSample): Promise<Join> {
  const decisions = await db
    .selectFrom('decisions')
    .select(['variant_key', 'in_report', 'comment'])
    .where('sample_id', '=', sample.id)
    .where('assembly', '=', analysis.assembly)
    .execute();
  return {
    columns: {
      in_report: 'coalesce(decisions.in_report = 1, false)',
      comment: "nullif(decisions.comment, '')",
    },
    clause: 'left join decisions on decisions.variant_key = stored.id',
    prepare: (bench) =>
      bench.addTable('decisions', { variant_key: 'text', in_report: 'integer', comment: 'text' }, decisions),
  };
}

/**
 * Returns the step that creates the view `variants` on a connection: a sample's variants with every column.
 * Joins that read other samples are made only for the `wanted` columns; the rest of theirs are null.
 */
export async function variantView(
  context: Context,
  result: AnalysedSample,
  wanted: string[],
): Promise<(bench: Workbench) => Promise<void>> {
  const columns = columnsOfResult(result);
  const joins = [outcomeJoin(result, await loadOutcome(context.db, result))];
  if (wanted.some((key) => columns[key]?.origin === 'cohort')) joins.push(await cohortJoin(context, result));
  return joinedView(context, result, joins);
}

/** As `variantView`, where nobody is asking: with decisions, classes and the `further` joins alone. */
export async function joinedView(
  services: Services,
  result: AnalysedSample,
  further: Join[],
): Promise<(bench: Workbench) => Promise<void>> {
  const columns = columnsOfResult(result);
  const path = await services.storage.localPath(resultFileKey(result, PARQUET_FILE));
  const joins = [await decisionsJoin(services, result), await classesJoin(services.db, result), ...further];
  const stored = fromJson(result.run.columns);
  const joined = Object.assign({}, ...joins.map((join) => join.columns)) as Record<string, string>;
  const selected = Object.entries(columns).map(([key, { type }]) => {
    const own = key in stored ? `stored.${quoteName(key)}` : `null::${SQL_TYPES[type]}`;
    return `${joined[key] ?? own} as ${quoteName(key)}`;
  });
  return async (bench) => {
    for (const join of joins) await join.prepare?.(bench);
    await bench.run(`
      create temp view variants as
      select stored.ordinal, stored.id, stored.contig, stored.transcripts, stored.evidence, ${selected.join(', ')}
      from ${readParquet([path])} as stored ${joins.map((join) => join.clause).join(' ')}`);
  };
}
