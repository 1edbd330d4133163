import type { AnalysedSample } from '../analyses/results.js';
import { familiesOf } from '../families/pedigree.js';
import type { Context } from '../http/handler.js';
import { visibleSamples } from '../samples/access.js';
import { NO_JOIN, type Join } from '../variants/variant-view.js';
import { carriersAmong, currentRuns } from './carriers.js';

/** `project_freq` and `OR`. A family counts once, with the most copies that any of its members has. */
export async function frequencyJoin(context: Context, { sample }: AnalysedSample): Promise<Join> {
  const runs = await currentRuns(context)
    .select('samples.id')
    .where('samples.project_id', '=', sample.project_id)
    .execute();
  if (runs.length === 0) return NO_JOIN;
  const families = familiesOf(
    await visibleSamples(context)
      .select(['id', 'father_id', 'mother_id', 'patient_id'])
      .where('project_id', '=', sample.project_id)
      .execute(),
  );
  const members = runs.map(({ id, run }) => ({ run, family: families.get(id) ?? id }));
  const familyCount = new Set(members.map(({ family }) => family)).size;
  const carriers = await carriersAmong(context, runs);

  // Half an allele is added to each side (Haldane), so that an allele which everyone has still gives a number.
  const odds = `(coalesce(cohort.copies, 0) + 0.5) / (${2 * familyCount} - coalesce(cohort.copies, 0) + 0.5)`;
  const population = 'nullif(nullif(coalesce(nullif(stored.gnomad_g_af, 0), stored.gnomad_e_af), 0), 1)';
  return {
    columns: {
      project_freq: `coalesce(cohort.carriers, 0) / ${familyCount}`,
      OR: `round((${odds}) / (${population} / (1 - ${population})), 3)`,
    },
    clause: 'left join cohort on cohort.id = stored.id',
    async prepare(bench, { table, isPage }) {
      await bench.addTable('members', { run: 'integer', family: 'integer' }, members);
      // Written out, a page's positions let DuckDB pass over all but a few groups of each segment.
      const places = isPage ? await bench.rows<{ pos: number }>(`select distinct pos from ${table}`) : [];
      const near = isPage ? `pos in (${places.map(({ pos }) => pos).join(', ')})` : 'true';
      await bench.run(`
        create temp table cohort as select id, count(*) as carriers, sum(copies) as copies from (
          select id, max(copies) as copies from ${carriers} join members using (run)
          where ${near} and id in (select id from ${table}) group by id, family
        ) group by id`);
    },
  };
}
