import {
  STATISTIC_GROUPS,
  type ClauseCount,
  type VariantStatistics,
} from '../../../core/contract/variants.js';
import { printFilter } from '../../../core/filter/print.js';
import { topClauses } from '../../../core/filter/tree.js';
import { only } from '../../platform/database/paging.js';
import { Parameters } from '../parquet/engine.js';
import type { AnalysedSample } from '../published/results.js';
import type { VariantReader } from './column-providers.js';
import { openView } from './joins.js';
import type { Selection } from './selection.js';

export async function countClauses(
  context: VariantReader,
  result: AnalysedSample,
  selection: Selection,
  signal: AbortSignal,
): Promise<{ total: number; count: number; clauses: ClauseCount[] }> {
  const total = result.run.variants_count;
  const written = topClauses(selection.filter).map(printFilter);
  if (written.length === 0) return { total, count: total, clauses: [] };
  const { view } = await openView(context, result, selection, [], { needsEveryRow: true });
  const parameters = new Parameters();
  // Rows that pass and fail the same clauses are counted together.
  const sql = `select [${selection.eachClause(parameters).join(', ')}] as passes, count(*) as count from variants group by 1`;
  const patterns = await context.variants.use(async (duckDb) => {
    await view.create(duckDb);
    return duckDb.rows<{ passes: boolean[]; count: number }>(sql, parameters);
  }, signal);
  const rowsThat = (test: (passes: boolean[]) => boolean) =>
    patterns.reduce((sum, { passes, count }) => sum + (test(passes) ? count : 0), 0);
  const clauses = written.map((clause, at) => ({
    clause,
    removes: rowsThat((passes) => !passes[at]),
    removes_alone: rowsThat((passes) => passes.indexOf(false) === at && passes.lastIndexOf(false) === at),
    left: rowsThat((passes) => !passes.slice(0, at + 1).includes(false)),
  }));
  return { total, count: rowsThat((passes) => !passes.includes(false)), clauses };
}

const DEPTH_EDGES = [1000, 500, 200, 100, 50, 30, 20, 10, 0];
const eachTerm = (column: string) => `unnest(coalesce(string_split(${column}, '&'), [null]))`;
const COMMONEST = 'count desc, value';

/** Each group's value in SQL, and its order. */
const GROUPS: Record<(typeof STATISTIC_GROUPS)[number], [value: string, order: string]> = {
  callers: [eachTerm('callers'), COMMONEST],
  impact: ['impact', COMMONEST],
  func: ["split_part(func, '&', 1)", COMMONEST],
  hz: ['hz', COMMONEST],
  filter: [eachTerm('"filter"'), COMMONEST],
  clinvar_CLNSIG: ['"clinvar_CLNSIG"', COMMONEST],
  chrom: ['chrom', 'min(ordinal)'],
  ab: ['case when ab is not null then least(floor(ab * 20 + 1e-9), 19) / 20 end', 'min(bin)'],
  read_depth: [
    `case ${DEPTH_EDGES.map((edge) => `when read_depth >= ${edge} then ${edge}`).join(' ')} end`,
    'min(bin)',
  ],
};

const KINDS = `
  count(*) as total,
  count(*) filter (ref in ('A', 'C', 'G', 'T') and alt in ('A', 'C', 'G', 'T')) as snp,
  count(*) filter (ref || alt in ('AG', 'GA', 'CT', 'TC')) as transitions,
  count(*) filter (length(ref) != length(alt) and regexp_full_match(alt, '[ACGTN]+')) as indel`;

export async function variantStatistics(
  context: VariantReader,
  result: AnalysedSample,
  selection: Selection,
  signal: AbortSignal,
): Promise<VariantStatistics> {
  const { view, forPage } = await openView(context, result, selection, []);
  const parameters = new Parameters();
  const columns = STATISTIC_GROUPS.map((group) => `"${group}"`).join(', ');
  const chosen = `select ordinal, ref, alt, ${columns} from variants where ${selection.where(parameters)}`;
  return context.variants.use(async (duckDb) => {
    await view.create(duckDb, forPage);
    await duckDb.run(`create temp table chosen as ${chosen}`, parameters);
    type Kinds = Record<'total' | 'snp' | 'transitions' | 'indel', number>;
    const { total, snp, transitions, indel } = only(await duckDb.rows<Kinds>(`select ${KINDS} from chosen`));
    const groups = {} as VariantStatistics['groups'];
    for (const group of STATISTIC_GROUPS) {
      const [value, order] = GROUPS[group];
      groups[group] = await duckDb.rows(
        `select bin::VARCHAR as value, count(*) as count from (select ordinal, ${value} as bin from chosen) group by bin order by ${order}`,
      );
    }
    const ts_tv = snp > transitions ? Math.round((transitions / (snp - transitions)) * 100) / 100 : null;
    return { total, snp, indel, other: total - snp - indel, ts_tv, groups };
  }, signal);
}
