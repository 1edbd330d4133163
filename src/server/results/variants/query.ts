import { RESCUES, type Rescue } from '../../../core/filter/criteria.js';
import { leavesOf } from '../../../core/filter/tree.js';
import type { VariantRow } from '../../../core/variants/variant.js';
import { only } from '../../platform/database/paging.js';
import { notFound } from '../../platform/errors.js';
import { quoteName } from '../parquet/duckdb.js';
import { Parameters, type DuckDbSession, EncodedParameters } from '../parquet/engine.js';
import type { AnalysedSample } from '../published/results.js';
import type { VariantReader } from './column-providers.js';
import { openView } from './joins.js';
import { Selection } from './selection.js';
import { hasKeyIn, type VariantView } from './variant-view.js';

interface PageRequest {
  offset: number;
  limit: number;
  /** Only the variants with these keys. */
  ids?: string[];
  withTranscripts?: boolean;
  withCohort?: boolean;
  withRank?: boolean;
  /** Fills `compound_het`, whatever the filter. */
  withPairs?: boolean;
  /** Without relatives' genotypes and tiers, which may take a while to work out. */
  isPlain?: boolean;
  signal?: AbortSignal;
}

/** The criterion that let a row past limits which it fails. */
function keptAs(selection: Selection, parameters: Parameters): string {
  const named = leavesOf(selection.filter).flatMap((leaf) => (leaf.kind === 'is' ? leaf.criterion : []));
  const rescues = RESCUES.filter((rescue) => named.includes(rescue));
  if (rescues.length === 0) return 'null';
  const holds = (criterion: Rescue) => selection.compile({ kind: 'is', criterion }, parameters);
  const cases = rescues.map((rescue) => `when ${holds(rescue)} then '${rescue}'`);
  return `case when ${selection.where(parameters, { without: rescues })} then null ${cases.join(' ')} end`;
}

/** Past this many rows, a sort is quicker than keeping the first ones while counting. */
const MAX_KEPT_ROWS = 10_000;

/** Without a count if every variant matches. */
async function choose(
  duckDb: DuckDbSession,
  view: VariantView,
  selection: Selection,
  { offset, limit, ids }: PageRequest,
): Promise<{ count?: number; ordinals: number[] }> {
  const parameters = new EncodedParameters();
  const byKey = ids
    ? ` and ${hasKeyIn(ids, `(${[...ids, ''].map((id) => parameters.add(id)).join(', ')})`)}`
    : '';
  const matching = `from ${view.rows(selection.needs)} where ${selection.where(parameters)}${byKey}`;
  const pageOf = (source: string) =>
    `array(select ordinal ${source} order by ${selection.orderBy} limit ${limit} offset ${offset}) as ordinals`;
  const sortable = ['ordinal', ...selection.sortKeys].map(quoteName).join(', ');
  const query =
    !selection.filter && !ids && !view.hidesRows
      ? `select ${pageOf(matching)}`
      : selection.sortKeys.length === 0 && offset + limit <= MAX_KEPT_ROWS
        ? `select count(*) as count, coalesce(min(ordinal, ${offset + limit || 1})[${offset + 1}:${offset + limit}], []) as ordinals ${matching}`
        : `with hits as materialized (select ${sortable} ${matching})
           select (select count(*) from hits) as count, ${pageOf('from hits')}`;
  return only(await duckDb.rows<{ count?: number; ordinals: number[] }>(query, parameters));
}

/** A page of a sample's variants, and how many match in all. */
export async function queryVariants(
  context: VariantReader,
  result: AnalysedSample,
  selection: Selection,
  request: PageRequest,
): Promise<{ count: number; rows: VariantRow[] }> {
  const { withTranscripts, withCohort, withRank, withPairs, isPlain, signal } = request;
  const keys = Object.keys(selection.columns);
  const isShown: Record<string, boolean | undefined> = {
    cohort: withCohort,
    rank: withRank,
    family: !isPlain,
    tier: !isPlain,
  };
  const shown = keys.filter((key) =>
    key === 'compound_het' ? withPairs : isShown[selection.columns[key]?.origin ?? ''],
  );
  const { view, forGenes, forPage } = await openView(context, result, selection, shown);
  const details = ['transcripts', 'evidence'];
  const selected = ['id', ...keys, ...(withTranscripts ? details : []), 'kept_as'];

  return context.variants.use(async (duckDb) => {
    await view.prepare(duckDb);
    // Rows are chosen in one pass over the few columns that decide, and only the page's are then read whole.
    const { count = result.run.variants_count, ordinals } = await choose(duckDb, view, selection, request);
    if (ordinals.length === 0) return { count, rows: [] };

    await view.compareWithinGenes(duckDb, ordinals, forGenes);
    await view.narrow(duckDb, ordinals, forPage);
    const unread = [...new Set([...(withTranscripts ? [] : details), ...(await view.emptyColumns(duckDb))])];
    const reasons = new EncodedParameters();
    const found = await duckDb.rows<Record<string, unknown>>(
      `select * ${unread.length > 0 ? `exclude (${unread.map(quoteName).join(', ')})` : ''}, ${keptAs(selection, reasons)} as kept_as
       from ${view.rows(selection.needs)}`,
      reasons,
    );
    // DuckDB takes longer to plan a sort of a hundred columns than to read the page.
    const byOrdinal = new Map(found.map((row) => [row.ordinal, row]));
    const rows = ordinals.map((ordinal) => {
      const values = byOrdinal.get(ordinal)!;
      const row = {} as Record<string, unknown>;
      for (const key of selected) row[key] = values[key] ?? null;
      return row as object as VariantRow;
    });
    return { count, rows };
  }, signal);
}

export async function findVariant(
  context: VariantReader,
  result: AnalysedSample,
  id: string,
  { isPlain = true } = {},
): Promise<VariantRow | undefined> {
  const lookup = { ids: [id], offset: 0, limit: 1, isPlain };
  return (await queryVariants(context, result, new Selection(result, {}), lookup)).rows[0];
}

export async function requireVariant(
  context: VariantReader,
  result: AnalysedSample,
  id: string,
  options?: { isPlain: boolean },
): Promise<VariantRow> {
  const row = await findVariant(context, result, id, options);
  if (!row) throw notFound('core:notFound.variant', id);
  return row;
}
