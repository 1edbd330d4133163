// For each variant, how many families carry it and how many could have shown it. Nearly all were read wherever their
// panel reaches, so they are counted by panel, and only those with a call or a gap at the place are looked at singly.
import { readParquet } from '../../results/parquet/duckdb.js';
import type { DuckDbSession } from '../../results/parquet/engine.js';
import type { Rows } from '../../results/variants/variant-view.js';
import { eventTypeSql, isAlikeSql } from './alike-events.js';
import { GAP_BIN_BASES } from './gaps.js';
import type { Territory } from './territories.js';

export interface Cohort {
  /** SQL, as `carrierRows` gives it with gaps. */
  index: string;
  territories: Territory[];
  familyOfRun: Map<number, number>;
}

/** Families whose members have the same territories are of one `kind`. */
async function addFamilies(duckDb: DuckDbSession, { territories, familyOfRun }: Cohort): Promise<void> {
  const members = territories.flatMap(({ runs }, territory) =>
    runs.map((run) => ({ run, territory, family: familyOfRun.get(run) })),
  );
  await duckDb.addTable('listed', { run: 'integer', territory: 'integer', family: 'integer' }, members);
  await duckDb.run(`
    create temp table members as
      select * from listed join (
        select family, dense_rank() over (order by list_sort(list(territory))) as kind from listed group by family
      ) using (family);
    create temp table kinds as
      select kind, territory, count(distinct family) as families, count(*) // count(distinct family) as members
      from members group by all`);
}

/** `reached` has the territories that hold each variant, and `kinds_reached` how many of a family's members that makes. */
async function addCoveredSites(duckDb: DuckDbSession, territories: Territory[]): Promise<void> {
  const parts = territories.map(({ path }, territory) =>
    path === undefined
      ? `select id, ${territory} as territory from sites`
      : `select id, ${territory} as territory from sites asof join ${readParquet([path])} spans
         on sites.contig = spans.contig and sites.last >= spans.first where sites.pos <= spans.last`,
  );
  await duckDb.run(`
    create temp table reached as ${parts.join(' union all ')};
    create temp table kinds_reached as
      select id, kind, families, sum(members) as members from reached join kinds using (territory) group by all`);
}

/** Adds to `index` the calls that overlap one of the sites' large events, as calls of that event. */
async function withAlikeEvents(duckDb: DuckDbSession, index: string, cohort: Cohort): Promise<string> {
  const [span] = await duckDb.rows<{ first: number | null; last: number }>(
    'select min(2 * pos - last) as first, max(last) as last from sites where event is not null',
  );
  if (span?.first == null) return index;
  const event = { contig: 'sites.contig', pos: 'sites.pos', last: 'sites.last', type: 'sites.event' };
  await duckDb.run(`
    create temp table alike as
      select sites.id, run, copies, is_doubtful
      from (from ${cohort.index} where pos between ${span.first} and ${span.last} and contains(id, '<')) other
      join (from sites where event is not null) sites on ${isAlikeSql(event, 'other')}`);
  return `(from ${index} union all by name from alike)`;
}

/**
 * Makes the table `cohort`: `carriers` and `copies` by passing calls, `targeted` families, and the `informative` ones.
 * Those carry the variant, or have a member who was read there and has no failed call of it.
 */
export async function countFamilies(
  duckDb: DuckDbSession,
  cohort: Cohort,
  { table, isPage }: Rows,
): Promise<void> {
  await duckDb.run(
    `create temp table sites as
    select distinct id, contig, pos, case when "end" > pos then ${eventTypeSql('id')} end as event,
      case when event is null then pos else "end" end as last
    from ${table} where pos is not null`,
  );
  await addFamilies(duckDb, cohort);
  await addCoveredSites(duckDb, cohort.territories);

  // Written out, a page's positions let DuckDB pass over all but a few groups of each segment.
  const places = isPage ? await duckDb.rows<{ pos: number }>('select distinct pos from sites') : [];
  const positions = new Set(places.flatMap(({ pos }) => [pos, pos - (pos % GAP_BIN_BASES)]));
  if (isPage)
    await duckDb.run(
      `create temp table near as from ${cohort.index} where pos in (${[-1, ...positions].join(', ')})`,
    );
  const index = await withAlikeEvents(duckDb, isPage ? 'near' : cohort.index, cohort);
  await duckDb.run(`
    create temp table cohort as
    with failed_calls as (
      select id, run from ${index} where is_doubtful and id in (select id from sites)
      union
      select sites.id, run from (from ${index} where gap_from is not null) gaps join sites
        on sites.contig = gaps.contig and sites.pos - sites.pos % ${GAP_BIN_BASES} = gaps.pos
        and sites.pos between gaps.gap_from and gaps.last and sites.event is null
    ), marked as (
      select id, family, kind, max(copies) as copies, sum(doubted) as doubted from (
        select id, family, kind, copies, 0 as doubted from ${index} join members using (run)
        where not is_doubtful and id in (select id from sites)
        union all
        select id, family, kind, 0, 1 from failed_calls join members using (run) join reached using (id, territory)
      ) group by all
    ), singly as (
      select id, count(*) filter (copies > 0) as carriers, sum(copies) as copies,
        count(*) filter (copies > 0 and members is null) - count(*) filter (copies = 0 and doubted = members) as change
      from marked left join kinds_reached using (id, kind) group by id
    )
    select id, coalesce(carriers, 0) as carriers, coalesce(copies, 0) as copies, targeted,
      targeted + coalesce(change, 0) as informative
    from (select id, sum(families) as targeted from kinds_reached group by id) left join singly using (id)`);
}
