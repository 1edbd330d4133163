// A project of 100 exomes against one of 1,000. Annotating them all would take hours, so all but the measured ones are
// written straight into the home, with only the columns that the carrier index reads filled.
import { randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BRIEF_CALL_COLUMNS } from '../../src/core/contract/cohort.js';
import { startServer } from '../../src/server/start.js';
import { quotePath, quoteText } from '../../src/server/results/parquet/duckdb.js';
import { PARQUET_FILE } from '../../src/server/results/parquet/parquet.js';
import { indexAsIfInTurn } from './carrier-index.js';
import { importedSample, openLaboratory, projectNamed, type Laboratory } from './laboratory.js';
import { interleave, median, spread, type Row } from './measure.js';
import { copiesOf, inFolder } from './population.js';

const SIZES = [100, 1000] as const;

const FEW_RUNS = 3;

const GENERATED = ['chrom', 'pos', 'ref', 'alt', 'end', 'id', 'hz'];
/** A list of carriers shows these too. */
const LEFT_EMPTY = BRIEF_CALL_COLUMNS.filter((key) => !GENERATED.includes(key)).map(
  (key) => `null as "${key}"`,
);

const withoutId = <Stored extends { id: number }>({ id: _, ...rest }: Stored) => rest;

async function addPeople(home: string, model: number, count: number): Promise<void> {
  const { services, close } = await startServer({ home, logFile: join(home, 'server.log') });
  const { db, storage, variants } = services;
  const sample = withoutId(
    await db.selectFrom('samples').selectAll().where('id', '=', model).executeTakeFirstOrThrow(),
  );
  const run = withoutId(
    await db
      .selectFrom('annotation_runs')
      .selectAll()
      .where('id', '=', sample.annotation_run_id)
      .executeTakeFirstOrThrow(),
  );
  const analysis = withoutId(
    await db.selectFrom('analyses').selectAll().where('id', '=', run.analysis_id).executeTakeFirstOrThrow(),
  );
  const job = withoutId(
    await db.selectFrom('jobs').selectAll().where('id', '=', run.job_id).executeTakeFirstOrThrow(),
  );
  // Most sites are so rare that a hundredth of them, at a hundred times the frequency, gives as many calls.
  await variants.use((bench) =>
    bench.run(`
      create table sites as select chrom, pos, ref, alt, concat_ws('-', chrom, pos, ref, alt) as id,
        if(af < 0.003, pos % 100, -1) as hundredth, if(af < 0.003, af * 100, af) as af
      from ${quotePath(inFolder('sites.parquet'))} order by hundredth, chrom, pos`),
  );
  for (let person = 1; person <= count; person++) {
    const [uuid, path] = [randomUUID(), await variants.temporaryPath()];
    const thinned = `from sites where hundredth = -1 union all from sites where hundredth = ${person % 100}`;
    const calls = `
      select chrom, chrom as contig, pos::BIGINT as pos, ref, alt, null::BIGINT as "end", id,
        ['het', 'hom'][copies] as hz, ${LEFT_EMPTY.join(', ')}
      from (select *, ${copiesOf(person)} as copies from (${thinned})) where copies > 0`;
    await variants.use((bench) =>
      bench.run(`copy (${calls}) to ${quoteText(path)} (format parquet, row_group_size 16384)`),
    );
    await storage.moveIn(`results/${uuid}/${PARQUET_FILE}`, path);
    const { id: job_id } = await db
      .insertInto('jobs')
      .values({ ...job, uuid, idempotency_key: uuid })
      .returning('id')
      .executeTakeFirstOrThrow();
    const added = await db
      .insertInto('annotation_runs')
      .values({ ...run, uuid, job_id, storage_prefix: `results/${uuid}` })
      .returning('id')
      .executeTakeFirstOrThrow();
    const name = `person ${person}`;
    const { id } = await db
      .insertInto('samples')
      .values({ ...sample, name, folded: name, annotation_run_id: added.id })
      .returning('id')
      .executeTakeFirstOrThrow();
    const own = await db
      .insertInto('analyses')
      .values({ ...analysis, job_id, sample_id: id })
      .returning('id')
      .executeTakeFirstOrThrow();
    await db.updateTable('annotation_runs').set({ analysis_id: own.id }).where('id', '=', added.id).execute();
  }
  await indexAsIfInTurn(services);
  await close();
}

/** A project with one exome short of `size`. */
async function cohortOf(
  size: number,
): Promise<{ laboratory: Laboratory; project: number; sample_id: number }> {
  const laboratory = await openLaboratory(`cohort-${size}`);
  const project = await projectNamed(laboratory, 'Cohort');
  const sample_id = await importedSample(laboratory, project, 'exome');
  const marker = join(laboratory.home, 'filled');
  if (existsSync(marker)) return { laboratory, project, sample_id };
  await laboratory.close();
  console.error(`Generating ${size} exomes`);
  await addPeople(laboratory.home, sample_id, size - 2);
  writeFileSync(marker, '');
  return cohortOf(size);
}

export async function cohort(): Promise<Row[]> {
  const [small, large] = [await cohortOf(SIZES[0]), await cohortOf(SIZES[1])];
  async function compare(
    work: string,
    most: number,
    runs: number,
    perform: (each: typeof small) => Promise<unknown>,
  ): Promise<Row> {
    const works = { small: () => perform(small), large: () => perform(large) };
    if (runs > FEW_RUNS) await interleave(works, 1);
    const times = await interleave(works, runs);
    const ratio = median(times.large) / median(times.small);
    return {
      work,
      ours: `${spread(times.large)}: ${ratio.toFixed(2)}×`,
      peer: `Among 100: ${spread(times.small)}`,
      target: `≤ ${most}×`,
      holds: ratio <= most,
    };
  }
  try {
    const filter = 'impact >= MODERATE and gnomad_g_max < 0.01';
    // The order spreads the page's variants over the whole genome, which is the index's worst case.
    const page = { filter, ordering: ['-qual'], calc_project_freq: true };
    const carriersOf = async (kind: string, filter: string) => {
      const { results } = await small.laboratory.client.api.variants.list({
        sample_id: small.sample_id,
        filter,
      });
      const carriers = ({ laboratory, sample_id }: typeof small) =>
        laboratory.client.api.search.otherSamples({ id: sample_id, variant_id: results[0]!.id });
      const found = `${(await carriers(large)).count} against ${(await carriers(small)).count}`;
      return compare(
        `The other carriers of a ${kind} variant (${found}), among 1,000 exomes`,
        2,
        15,
        carriers,
      );
    };
    return [
      await compare('`project_freq` for a page, among 1,000 exomes', 2, 15, ({ laboratory, sample_id }) =>
        laboratory.client.api.variants.list({ sample_id, ...page }),
      ),
      await carriersOf('rare', 'gnomad_g_max > 0.001 and gnomad_g_max < 0.003'),
      await carriersOf('common', 'gnomad_g_max > 0.5'),
      await compare('Adding the 1,000th exome', 1.5, FEW_RUNS, async ({ laboratory, project }) => {
        const id = await importedSample(laboratory, project, 'exome', randomUUID());
        await laboratory.client.api.variants.list({ sample_id: id, ...page });
        await laboratory.client.api.trash.deleteSample({ id });
        await laboratory.client.api.trash.purge({ kind: 'samples', ids: [id] });
      }),
    ];
  } finally {
    await Promise.all([small.laboratory.close(), large.laboratory.close()]);
  }
}
