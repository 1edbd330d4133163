// The variants with which one variant may make a compound heterozygote. No filter limits them.
import { MAX_PARTNERS, type Partners } from '../../../core/contract/families.js';
import { parseFilter } from '../../../core/filter/parse.js';
import { Parameters } from '../../results/parquet/engine.js';
import type { AnalysedSample } from '../../results/published/results.js';
import type { VariantReader } from '../../results/variants/column-providers.js';
import { openView } from '../../results/variants/joins.js';
import { queryVariants, requireVariant } from '../../results/variants/query.js';
import { Selection } from '../../results/variants/selection.js';
import { refutedKeys } from '../decisions/refuted.js';
import { CANDIDATE_COLUMNS, halvesOf, spansOf } from './compound.js';

interface Pair {
  id: string;
  is_trans: boolean;
  /** It is rare, or known to be pathogenic. */
  may_matter: boolean;
}

/** The likeliest to matter first: a long gene has dozens of common variants. */
async function findPairs(
  context: VariantReader,
  result: AnalysedSample,
  own: { id: string; genes: string },
  signal: AbortSignal,
): Promise<Pair[]> {
  // The filter only names the columns that must be joined.
  const selection = new Selection(result, {
    filter: 'is known_pathogenic or has models',
    ordering: ['-worst_impact'],
  });
  const { view } = await openView(context, result, selection, [], { needsEveryRow: true });
  const parameters = new Parameters();
  const id = parameters.add(own.id);
  const query = `
    with candidates as materialized (
      select ${CANDIDATE_COLUMNS}, ordinal, worst_impact, greatest(gnomad_g_max, gnomad_e_max, 0) >= 0.01 as is_common,
        ${selection.compile(parseFilter('is known_pathogenic'), parameters)} as is_known
      from variants where list_has_any(string_split(genes, '&'), string_split(${parameters.add(own.genes)}, '&'))
    ), halves as (${halvesOf('candidates')}), spans as (${spansOf('candidates')}),
    pairs as (
      select other.id, 'unknown' not in (own.origin, other.origin) or own.phase_set = other.phase_set as is_trans
      from halves own join halves other using (gene)
      where own.id = ${id} and own.side != other.side and own.haplotype != other.haplotype
      union all
      select other.id, true from spans own join spans other using (contig)
      where own.id = ${id} and own.is_deletion != other.is_deletion and own.first <= other.last and other.first <= own.last
    )
    select id, is_trans, is_known or not is_common as may_matter
    from (select id, bool_or(is_trans) as is_trans from pairs group by id)
      join (select distinct on (id) * from candidates) using (id)
    order by is_known desc, is_common, ${selection.orderBy}`;
  return context.variants.use(async (duckDb) => {
    await view.create(duckDb);
    return duckDb.rows<Pair>(query, parameters);
  }, signal);
}

export async function partnersOf(
  context: VariantReader,
  result: AnalysedSample,
  variantId: string,
  signal: AbortSignal,
): Promise<Partners> {
  const { id, genes } = await requireVariant(context, result, variantId);
  const refuted = await refutedKeys(context.db, result);
  // A tumour's variants may lie in different cells, so two of them are no genotype.
  const canPair = genes && result.sample.type_vc !== 'somat' && !refuted.includes(id);
  const found = canPair ? await findPairs(context, result, { id, genes }, signal) : [];
  const pairs = found.filter((pair) => !refuted.includes(pair.id));
  if (pairs.length === 0) return { count: 0, results: [] };
  const notable = pairs.filter((pair) => pair.may_matter);
  const first = (notable.length > 0 ? notable : pairs).slice(0, MAX_PARTNERS);
  const { rows } = await queryVariants(context, result, new Selection(result, {}), {
    ids: first.map((pair) => pair.id),
    offset: 0,
    limit: result.run.variants_count,
    signal,
  });
  const results = first.flatMap((pair) => {
    const row = rows.find((each) => each.id === pair.id);
    return row ? { ...row, compound_het: pair.is_trans ? 'in_trans' : 'phase_unknown' } : [];
  });
  return { count: pairs.length, results };
}
