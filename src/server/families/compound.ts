import { Parameters } from '../variants/engine.js';
import type { Selection } from '../variants/selection.js';
import type { Join } from '../variants/variant-view.js';

/**
 * `compound_het`, among the variants that the filter's other clauses keep. Two heterozygous variants of a gene are a
 * pair unless they are known to be in cis: both from one parent alone, or read on one haplotype. It comes after the
 * family's join.
 */
export function compoundJoin(selection: Selection): Join {
  return {
    columns: { compound_het: 'compound.phase' },
    clause: 'left join compound on compound.id = stored.id',
    readsView: true,
    async prepare(bench) {
      const parameters = new Parameters();
      const isLater = (key: string) => key === 'compound_het' || selection.columns[key]?.origin === 'rank';
      // A variant that is not known to share a side with any other has a side of its own. Phase set 0 is a whole
      // chromosome phased by statistics, which is too often wrong to exclude a pair.
      const halves = `
        select id, unnest(string_split(genes, '&')) as gene, "parent of origin" as origin,
          case when origin = 'unknown' then id else origin end as side,
          case when phase not like '%:0:_' then phase else id end as haplotype,
          case when phase not like '%:0:_' then phase[:-3] else id end as phase_set
        from variants where "parent of origin" is not null and ${selection.whereApartFrom(isLater, parameters)}`;
      const sharing = (...columns: string[]) =>
        `count(*) over (partition by ${['gene', ...columns].join(', ')})`;
      const hasFrom = (parent: string) => `bool_or(origin = '${parent}') over (partition by gene)`;
      await bench.run(
        `create temp table compound as
        select id, case when bool_or(is_trans) then 'in_trans' else 'phase_unknown' end as phase
        from (
          select id,
            ${sharing()} - ${sharing('side')} - ${sharing('haplotype')} + ${sharing('side', 'haplotype')} as partners,
            (origin != 'unknown' and ${hasFrom('father')} and ${hasFrom('mother')})
              or ${sharing('phase_set')} > ${sharing('haplotype')} as is_trans
          from (${halves})
        ) where partners > 0 or is_trans group by id`,
        parameters,
      );
    },
  };
}
