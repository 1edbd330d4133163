import type { Scope } from '../../laboratory/access/projects.js';
import { visibleSamples } from '../../laboratory/access/samples.js';
import { familiesOf } from '../../laboratory/samples/pedigree.js';
import type { Services } from '../../platform/services.js';
import type { AnalysedSample } from '../../results/published/results.js';
import { columnsFrom, type ColumnProvider } from '../../results/variants/column-providers.js';
import { NO_JOIN, type Join } from '../../results/variants/variant-view.js';
import { carriersAmong, currentRuns } from './carriers.js';
import { countFamilies } from './count-families.js';
import { territoriesOf } from './territories.js';

/** `project_freq` and `OR`. A family counts once, with the most copies that any of its members has. */
async function frequencyJoin(
  context: Scope & Pick<Services, 'storage' | 'variants'>,
  { sample }: AnalysedSample,
): Promise<Join> {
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
  const familyOfRun = new Map(runs.map(({ id, run }) => [run, families.get(id) ?? id]));
  const index = await carriersAmong(context, runs, { withGaps: true });
  const territories = await territoriesOf(context, runs);

  // Where no other family was read, a carrier would be 100% of the project, and a limit on frequency would drop it.
  const fewest = Math.min(2, new Set(familyOfRun.values()).size);
  const informative = `case when cohort.carriers = 0 or least(cohort.targeted, cohort.informative) >= ${fewest}
    then nullif(cohort.informative, 0) end`;
  // Half an allele is added to each side (Haldane), so that an allele which everyone has still gives a number.
  const odds = `(cohort.copies + 0.5) / (2 * ${informative} - cohort.copies + 0.5)`;
  const population = 'nullif(nullif(coalesce(nullif(stored.gnomad_g_af, 0), stored.gnomad_e_af), 0), 1)';
  return {
    columns: {
      project_freq: `cohort.carriers / ${informative}`,
      OR: `round((${odds}) / (${population} / (1 - ${population})), 3)`,
    },
    clause: 'left join cohort on cohort.id = stored.id',
    prepare: (duckDb, rows) => countFamilies(duckDb, { index, territories, familyOfRun }, rows),
  };
}

export const frequencyColumns: ColumnProvider = {
  fills: columnsFrom('cohort'),
  join: (context, { result }) => frequencyJoin(context, result),
};
