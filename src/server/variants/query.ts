import { RESCUES, type Rescue } from '../../core/filter/criteria.js';
import { leavesOf } from '../../core/filter/tree.js';
import type { VariantRow } from '../../core/variants/variant.js';
import type { AnalysedSample } from '../analyses/results.js';
import { only } from '../database/paging.js';
import { notFound } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { quoteName } from './duckdb.js';
import { Parameters } from './engine.js';
import { openView } from './joins.js';
import { Selection } from './selection.js';
import { hasKeyIn } from './variant-view.js';

interface PageRequest {
  offset: number;
  limit: number;
  /** Only the variants with these keys. */
  ids?: string[];
  withTranscripts?: boolean;
  withCohort?: boolean;
  withRank?: boolean;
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

/** A page of a sample's variants, and how many match in all. */
export async function queryVariants(
  context: Context,
  result: AnalysedSample,
  selection: Selection,
  { offset, limit, ids, withTranscripts, withCohort, withRank, isPlain, signal }: PageRequest,
): Promise<{ count: number; rows: VariantRow[] }> {
  const keys = Object.keys(selection.columns);
  const isShown: Record<string, boolean | undefined> = {
    cohort: withCohort,
    rank: withRank,
    family: !isPlain,
    tier: !isPlain,
  };
  const shown = keys.filter((key) => isShown[selection.columns[key]?.origin ?? '']);
  const { view, forPage } = await openView(context, result, selection, shown);
  const selected = ['id', ...keys, ...(withTranscripts ? ['transcripts', 'evidence'] : [])].map(quoteName);
  const parameters = new Parameters();
  const byKey = ids
    ? ` and ${hasKeyIn(ids, `(${[...ids, ''].map((id) => parameters.add(id)).join(', ')})`)}`
    : '';
  // Rows are chosen in one pass over the few columns that decide, and only the page's are then read whole.
  const isAll = !selection.filter && !ids;
  const choosing = `
    with hits as ${isAll ? '' : 'materialized'} (
      select ${['ordinal', ...selection.sortKeys].map(quoteName).join(', ')} from variants where ${selection.where(parameters)}${byKey}
    )
    select ${isAll ? result.run.variants_count : '(select count(*) from hits)'} as count,
      array(select ordinal from hits order by ${selection.orderBy} limit ${limit} offset ${offset}) as ordinals`;

  return context.variants.use(async (bench) => {
    await view.create(bench);
    const { count, ordinals } = only(
      await bench.rows<{ count: number; ordinals: number[] }>(choosing, parameters),
    );
    if (ordinals.length === 0) return { count, rows: [] };

    await view.narrow(
      bench,
      ordinals,
      forPage,
      withTranscripts || leavesOf(selection.filter).some((leaf) => 'within' in leaf),
    );
    const reasons = new Parameters();
    const found = await bench.rows<VariantRow & { ordinal: number }>(
      `select ordinal, ${selected.join(', ')}, ${keptAs(selection, reasons)} as kept_as from variants`,
      reasons,
    );
    // DuckDB takes longer to plan a sort of a hundred columns than to read the page.
    const places = new Map(ordinals.map((ordinal, place) => [ordinal, place]));
    found.sort((a, b) => places.get(a.ordinal)! - places.get(b.ordinal)!);
    return { count, rows: found.map(({ ordinal: _, ...row }) => row as VariantRow) };
  }, signal);
}

export async function findVariant(
  context: Context,
  result: AnalysedSample,
  id: string,
  { isPlain = true } = {},
): Promise<VariantRow | undefined> {
  const lookup = { ids: [id], offset: 0, limit: 1, isPlain };
  return (await queryVariants(context, result, new Selection(result, {}), lookup)).rows[0];
}

export async function requireVariant(
  context: Context,
  result: AnalysedSample,
  id: string,
  options?: { isPlain: boolean },
): Promise<VariantRow> {
  const row = await findVariant(context, result, id, options);
  if (!row) throw notFound('core:notFound.variant', id);
  return row;
}
