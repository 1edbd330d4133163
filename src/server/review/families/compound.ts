import { Parameters } from '../../results/parquet/engine.js';
import type { ColumnProvider } from '../../results/variants/column-providers.js';
import type { Selection } from '../../results/variants/selection.js';
import type { Join } from '../../results/variants/variant-view.js';
import { refutedKeys } from '../decisions/refuted.js';

/** The columns that `halvesOf` and `spansOf` read. */
export const CANDIDATE_COLUMNS =
  'id, contig, pos, "end", ref, alt, hz, genes, phase, "parent of origin", objectors';

/**
 * The heterozygous variants, once for each of their genes. One that is not known to share a side with any other has a
 * side of its own. Phase set 0 is a whole chromosome phased by statistics, which is too often wrong to exclude a pair.
 */
export const halvesOf = (candidates: string): string => `
  select id, unnest(string_split(genes, '&')) as gene, "parent of origin" as origin, objectors,
    case when origin = 'unknown' then id else origin end as side,
    case when phase not like '%:0:_' then phase else id end as haplotype,
    case when phase not like '%:0:_' then phase[:-3] else id end as phase_set
  from ${candidates} where "parent of origin" is not null`;

/** The deletions of one copy and the seemingly homozygous variants, from their first to their last base, 1-based. */
export const spansOf = (candidates: string): string => `
  select id, contig, pos + (ref[1] = alt[1] or alt[1] = '<')::INTEGER as first,
    coalesce("end", pos + length(ref) - 1) as last,
    "parent of origin" is not null and (regexp_matches(alt, '^<(DEL|CN[01]>)') or length(alt) < length(ref)) as is_deletion,
    coalesce(hz in ('hom', 'hemi'), false) as is_on_every_copy
  from ${candidates} where is_deletion or is_on_every_copy`;

/**
 * The deletions of one copy that have a seemingly homozygous variant inside them, and those variants: what is left of
 * the gene there is the other copy. Windows find the overlaps without comparing each with each.
 */
function oppositeDeletions(kept: string): string {
  const overlapsOne = (kind: string) =>
    `max(last) filter (${kind}) over (by_start rows between unbounded preceding and 1 preceding) >= first
      or min(first) filter (${kind}) over (by_start rows between 1 following and unbounded following) <= last`;
  return `
    select id from (${spansOf(kept)})
    window by_start as (partition by contig order by first)
    qualify case when is_deletion then ${overlapsOne('is_on_every_copy')} else ${overlapsOne('is_deletion')} end`;
}

/**
 * `compound_het`, among the variants that the filter's other clauses keep. Two heterozygous variants of a gene are a
 * pair unless they are known to be in cis: both from one parent alone, or read on one haplotype. A deletion and a variant
 * opposite it are a pair in trans. A `refuted` variant pairs with none, and nor do two to which one relative objects.
 * It comes after the family's join.
 */
function compoundJoin(selection: Selection, refuted: string[]): Join {
  return {
    columns: { compound_het: 'compound.phase' },
    clause: 'left join compound on compound.id = stored.id',
    readsView: true,
    async prepare(duckDb) {
      const parameters = new Parameters();
      const isLater = (key: string) => key === 'compound_het' || selection.columns[key]?.origin === 'rank';
      const standing = refuted.map((key) => `id != ${parameters.add(key)}`);
      await duckDb.run(
        `create temp table compound_candidates as
        select ${CANDIDATE_COLUMNS} from variants
        where ${['genes is not null', 'not "sibling lacks"', ...standing, selection.whereApartFrom(isLater, parameters)].join(' and ')}`,
        parameters,
      );
      // Each half is seen once by every set of objectors in its gene that it has none of, and asks under its own set.
      const among = (...columns: string[]) =>
        `over (partition by ${['gene', 'seen_by', ...columns].join(', ')})`;
      const sharing = (...columns: string[]) => `count(*) filter (is_free) ${among(...columns)}`;
      const hasFrom = (parent: string) => `bool_or(is_free and origin = '${parent}') ${among()}`;
      await duckDb.run(
        `create temp table compound as
        with halves as materialized (${halvesOf('compound_candidates')}), seen as (
          select *, objectors & seen_by = 0 as is_free
          from halves join (select distinct gene, objectors as seen_by from halves) using (gene)
          where is_free or seen_by = objectors
        )
        select id, case when bool_or(is_trans) then 'in_trans' else 'phase_unknown' end as phase
        from (
          select id,
            ${sharing()} - ${sharing('side')} - ${sharing('haplotype')} + ${sharing('side', 'haplotype')} as partners,
            (origin = 'mother' and ${hasFrom('father')}) or (origin = 'father' and ${hasFrom('mother')})
              or ${sharing('phase_set')} > ${sharing('haplotype')} as is_trans
          from seen qualify seen_by = objectors
          union all select id, 1, true from (${oppositeDeletions('compound_candidates')})
        ) where partners > 0 or is_trans group by id`,
      );
    },
  };
}

export const compoundColumns: ColumnProvider = {
  fills: ['compound_het'],
  reads: ['father', 'mother', 'models'],
  latestStage: 'genes',
  join: async ({ db }, { result, selection }) => compoundJoin(selection, await refutedKeys(db, result)),
};
