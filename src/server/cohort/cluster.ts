import { BRIEF_VARIANT_COLUMNS, type ClusterTable, type cohort } from '../../core/contract/cohort.js';
import type { ParsedInputOf } from '../../core/contract/endpoint.js';
import { LIMITS } from '../../core/contract/limits.js';
import { InputError } from '../../core/errors.js';
import { translate } from '../../core/i18n/translate.js';
import { clusterGenotypes } from '../../genomics/cluster.js';
import { requireResult } from '../analyses/results.js';
import { fieldError } from '../http/errors.js';
import type { Context } from '../http/handler.js';
import { classesJoin } from '../mutations/classes.js';
import { requireProject } from '../projects/access.js';
import { quoteName } from '../variants/duckdb.js';
import { Parameters } from '../variants/engine.js';
import { Selection } from '../variants/selection.js';
import { currentRuns, runFiles } from './carriers.js';

type Row = Omit<ClusterTable['variants'][number], 'copies'> & {
  calls: { run: number; copies: number }[];
  variants_count: number;
};

/** A variant is in the table if it passes the filter in any sample, and then shows in every sample that has it. */
export async function clusterTable(
  context: Context,
  { id, filter, sample_ids, limit }: ParsedInputOf<typeof cohort.cluster>,
  signal: AbortSignal,
): Promise<ClusterTable> {
  await requireProject(context, id);
  const samples = await currentRuns(context)
    .select(['samples.id', 'samples.name'])
    .where('project_id', '=', id)
    .$if(Boolean(sample_ids?.length), (all) => all.where('samples.id', 'in', sample_ids ?? []))
    .orderBy('samples.id')
    .execute();
  const newest = samples.at(-1);
  if (!newest) return { samples: [], variants: [], variants_count: 0, tree: [], warnings: [] };
  if (samples.length > LIMITS.cohortSamples)
    throw new InputError('review:cluster.tooMany', { samples: samples.length, limit: LIMITS.cohortSamples });

  const result = await requireResult(context, newest.id);
  const selection = new Selection(result, { filter });
  const column = selection.needs.find(
    (key) => !/^(call|annotation)$/.test(selection.columns[key]?.origin ?? '') && !key.startsWith('xMD'),
  );
  if (column) throw fieldError('filter', 'review:cluster.ownColumn', { column });
  await selection.resolveGenes(context);
  const classes = await classesJoin(context.db, result);
  const known = Object.entries(classes.columns).map(([key, sql]) => `${sql} as ${quoteName(key)}`);
  const files = await runFiles(context, samples);
  const parameters = new Parameters();
  const described = BRIEF_VARIANT_COLUMNS.filter((key) => key !== 'id').map(
    (key) => `any_value(${quoteName(key)}) as ${quoteName(key)}`,
  );
  // What every sample has tells none from another, so it comes last.
  const query = `
    with chosen as (
      select id, count(*) over () as variants_count, count(distinct run) as carriers
      from (select stored.*, ${known.join(', ')} from ${files} stored ${classes.clause}) where ${selection.where(parameters)}
      group by id order by carriers = ${samples.length}, carriers desc, id limit ${limit}
    )
    select id, ${described.join(', ')}, any_value(variants_count) as variants_count,
      list({run: run, copies: case when hz in ('hom', 'homoplasmic') then 2 else 1 end}) as calls
    from ${files} join chosen using (id) group by id
    order by try_cast(any_value(contig) as INTEGER) nulls last, any_value(contig), any_value(pos), id`;
  const rows = await context.variants.use(async (bench) => {
    await classes.prepare?.(bench, { table: files, isPage: false });
    return bench.rows<Row>(query, parameters);
  }, signal);

  const byRun = rows.map(({ calls }) => new Map(calls.map(({ run, copies }) => [run, copies])));
  const genotypes = samples.map(({ run }) => byRun.map((copies) => copies.get(run) ?? 0));
  const { order, tree } = clusterGenotypes(genotypes);
  return {
    samples: order.map((at) => ({ id: samples[at]!.id, name: samples[at]!.name })),
    variants: rows.map(({ calls: _, variants_count: __, ...variant }, row) => ({
      ...variant,
      copies: order.map((at) => genotypes[at]![row]!),
    })),
    variants_count: rows[0]?.variants_count ?? 0,
    tree,
    warnings: selection.warnings().map((warning) => translate(context.language, warning)),
  };
}
