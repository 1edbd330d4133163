import { writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { systemClock } from '../../src/core/sdk/clock.js';
import { carrierRows } from '../../src/server/review/cohort/carriers.js';
import { SEARCH_TIMEOUT_MS } from '../../src/server/review/cohort/find-carriers.js';
import { updateCarrierIndex } from '../../src/server/review/cohort/index-upkeep.js';
import { MIN_RUNS, nextMerge } from '../../src/server/review/cohort/merge-plan.js';
import { writeSegment } from '../../src/server/review/cohort/write-segment.js';
import {
  clinvarVcf,
  keyOf,
  passing,
  registerClinic,
  sampleWith,
  sitesVcf,
  variantsOf,
} from '../support/clinic.js';
import { analyse, testServer } from '../support/server.js';
import { signWithReasons } from '../support/signing.js';

const CLINVAR = {
  '1:20:T': 'Uncertain_significance',
  '1:22:G': 'Pathogenic',
  '1:27:A': 'Uncertain_significance',
};

let server, expert, project, elsewhere, sources, samples;
let isOutOfTime = false;
const clock = {
  ...systemClock,
  after: (ms, callback) => systemClock.after(isOutOfTime && ms === SEARCH_TIMEOUT_MS ? 0 : ms, callback),
};

const segments = () =>
  server.services.db.selectFrom('carrier_segments').selectAll().where('retired', 'is', null).execute();
const frequencies = async () =>
  Object.fromEntries(
    Object.entries(await variantsOf(expert, samples[0], { calc_project_freq: true })).map(([name, row]) => [
      name,
      row.project_freq,
    ]),
  );
const carriers = async (query) =>
  (await expert.api.search.variants({ query })).results
    .map(({ sample }) => sample.name)
    .sort()
    .join(' ');

beforeAll(async () => {
  server = await testServer({ clock });
  expert = await server.user('expert');
  sources = await registerClinic(server, {
    clinvar: clinvarVcf(CLINVAR),
    gnomad_genomes: sitesVcf({ '1:20:T': 'AF=0.2', '2:12:T': 'AF=0.1' }),
  });
  [project, elsewhere] = await Promise.all(
    ['Cohort', 'Elsewhere'].map((name) => expert.api.projects.create({ name })),
  );
  // The even samples are alike, and so are the odd ones.
  const callsOf = (at) => ({
    '1:20:T': 'het',
    ...(at % 2 ? { '2:20:T': 'hom' } : { '1:22:G': 'het' }),
    ...(at === 0 && { '1:27:A': 'het', '1:30:A': 'het' }),
  });
  samples = await Promise.all(
    Array.from({ length: 8 }, (_, at) => sampleWith(expert, project, `S${at}`, callsOf(at))),
  );
  await sampleWith(expert, elsewhere, 'far', { '1:27:A': 'hom' });
  await updateCarrierIndex(server.services);
});

describe('across samples', () => {
  const EXPECTED = { '1:20:T': 1, '1:22:G': 0.5, '1:27:A': 0.125, '1:30:A': 0.125 };

  it('project_freq and OR are read from the index, and can be filtered by', async () => {
    expect(await segments()).toHaveLength(1);
    expect(await frequencies()).toEqual(EXPECTED);
    expect(await passing(expert, samples[0], 'project_freq < 0,6 and pos < 30')).toBe('1:22:G 1:27:A');
    const rows = await variantsOf(expert, samples[0], { filter: 'OR > 3' });
    expect([rows['1:20:T'].OR, rows['1:22:G'].OR]).toEqual([4, null]);
  });

  it('a segment that is written in parts holds the calls of the runs to keep, and no others', async () => {
    const { services } = server;
    const runs = await services.db
      .selectFrom('annotation_runs')
      .select(['id as run', 'storage_prefix'])
      .execute();
    const callsIn = async (keys, own) => {
      const query = `from ${await carrierRows(services, keys, own)} order by all`;
      return services.variants.use((bench) => bench.rows(query));
    };
    const keptRuns = runs.slice(1);
    const expected = await callsIn([], keptRuns);
    expect(new Set(expected.map(({ copies }) => copies))).toEqual(new Set([1, 2]));
    const content = { kept: keptRuns.map(({ run }) => run), calls: expected.length, partCalls: 3 };
    await writeSegment(services, 'carriers/first', { ...content, segments: [], runs: runs.slice(0, 5) });
    const segments = [{ storage_key: 'carriers/first' }];
    await writeSegment(services, 'carriers/second', { ...content, segments, runs: runs.slice(5) });
    expect(await callsIn(['carriers/second'], [])).toEqual(expected);
  });

  it('the index of 3,000 exomes never has more than six segments, nor rewrites a result often', () => {
    const [current, calls] = [[], new Map()];
    let [segments, rewritten] = [[], 0];
    for (let run = 1; run <= 3000; run++) {
      current.push({ run });
      calls.set(run, 100_000);
      const merge = nextMerge(segments, current, calls);
      if (!merge) continue;
      const runs = [...merge.segments.flatMap((each) => each.runs), ...merge.runs.map((each) => each.run)];
      segments = [...segments.filter((each) => !merge.segments.includes(each)), { runs }];
      rewritten += runs.length;
      expect(segments.length).toBeLessThanOrEqual(6);
    }
    expect(segments.flatMap(({ runs }) => runs).length).toBeGreaterThan(3000 - MIN_RUNS);
    expect(rewritten / 3000).toBeLessThan(20);
  });

  it('a reanalysed sample counts once, and a lost segment is made again', async () => {
    await analyse(expert, samples[2], { force: true });
    expect(await frequencies()).toEqual(EXPECTED);
    await updateCarrierIndex(server.services);
    const [lost] = await segments();
    await server.services.storage.remove(lost.storage_key);
    await updateCarrierIndex(server.services);
    expect((await segments()).map(({ id }) => id > lost.id)).toEqual([true]);
    expect(await frequencies()).toEqual(EXPECTED);
  });

  it.each([
    [keyOf('1:27:A'), 'S0 far'],
    ['NM_1.2:c.12G>A', 'S0 far'],
    ['BETA', 'S1 S3 S5 S7'],
    ['chr1:21-22', 'S0 S2 S4 S6'],
    ['1:90', ''],
  ])('a search for %s finds: %s', async (query, expected) => {
    expect(await carriers(query)).toBe(expected);
  });

  it('a search says when it cannot be understood, or has run out of time', async () => {
    await expect(carriers('NOSUCH')).rejects.toThrow('is no gene, region');
    isOutOfTime = true;
    await expect(carriers('ALPHA').finally(() => (isOutOfTime = false))).rejects.toThrow('Refine the search');
  });

  it("lists a variant's other carriers", async () => {
    const { results } = await expert.api.search.otherSamples({
      id: samples[0].id,
      variant_id: keyOf('1:27:A'),
    });
    expect(results).toMatchObject([
      { sample: { name: 'far' }, project: { name: 'Elsewhere' }, variant: { hz: 'hom', gene: 'ALPHA' } },
    ]);
  });

  it('clusters like samples together', async () => {
    const table = await expert.api.cohort.cluster({
      id: project.id,
      filter: 'gene in (ALPHA, BETA) or is pathogenic',
      limit: 4,
    });
    const parities = table.samples.map(({ name }) => name.slice(1) % 2).join('');
    expect(parities).toMatch(/^(00001111|11110000)$/);
    expect([table.variants_count, table.variants.length, table.tree.at(-1)]).toMatchObject([
      5,
      4,
      { from: 0, split: 4, to: 8 },
    ]);
    expect(table.variants.at(-1).copies.join('')).toBe(parities.replaceAll('1', '2'));
    await expect(expert.api.cohort.cluster({ id: project.id, filter: 'in_report = true' })).rejects.toThrow(
      'cannot filter',
    );
  });

  it("screens each sample's reportable findings", async () => {
    const { results } = await expert.api.cohort.screening({ sample_ids: [samples[1].id, samples[0].id] });
    expect(results).toMatchObject([
      { findings_count: 0 },
      { findings_count: 1, findings: [{ id: keyOf('1:22:G') }] },
    ]);
  });

  it('takes a purged sample out of the index', async () => {
    const { id } = samples[7];
    const { annotation_run_id: run } = await server.services.db
      .selectFrom('samples')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirst();
    const isHeld = async () => (await segments()).some(({ run_ids }) => JSON.parse(run_ids).includes(run));
    await expert.api.trash.deleteSample({ id });
    expect([await carriers('BETA'), await isHeld()]).toEqual(['S1 S3 S5', true]);
    await expert.api.trash.purge({ kind: 'samples', ids: [id] });
    await updateCarrierIndex(server.services);
    expect([await carriers('BETA'), await isHeld()]).toEqual(['S1 S3 S5', false]);
  });
});

describe('alerts', () => {
  const alerts = async (query = {}) => {
    const { results, unchecked } = await expert.api.alerts.list(query);
    expect(unchecked).toBe(0);
    return results
      .map(({ sample, source, kind, variant_id }) => `${sample.name} ${source} ${kind} ${variant_id}`)
      .sort();
  };
  const classify = (name, pathogen_class) =>
    expert.api.classification.classify({
      id: samples[0].id,
      variant_id: keyOf(name),
      pathogen_class,
      reason: 'New evidence',
    });

  it('list the closed samples whose variants crossed, when ClinVar or a database changes', async () => {
    await classify('1:30:A', 'CLASS3_VUS');
    await signWithReasons(expert, samples[0].id, 'negative');
    expect(await alerts()).toEqual([]);

    const changes = {
      '1:20:T': 'Likely_benign',
      '1:22:G': 'Conflicting_classifications_of_pathogenicity',
      '1:27:A': 'Likely_pathogenic',
    };
    writeFileSync(sources.clinvar, clinvarVcf({ ...changes, '2:20:T': 'Pathogenic' }));
    await classify('1:30:A', 'CLASS5_PATHOGENIC');
    expect(await alerts()).toEqual([
      `S0 clinvar became_pathogenic ${keyOf('1:27:A')}`,
      `S0 clinvar no_longer_pathogenic ${keyOf('1:22:G')}`,
      `S0 clinvar vus_resolved ${keyOf('1:20:T')}`,
      `S0 databases became_pathogenic ${keyOf('1:30:A')}`,
    ]);
    expect((await (await server.user()).api.alerts.list()).count).toBe(0);
  });

  it('stay dismissed through later changes, and go when the class goes back', async () => {
    const [alert] = (await expert.api.alerts.list({ kind: ['vus_resolved'] })).results;
    expect(alert).toMatchObject({ earlier: 'Uncertain significance', later: 'Likely benign', gene: 'ALPHA' });
    await expert.api.alerts.dismiss({ id: alert.id, note: 'Letter sent' });
    writeFileSync(sources.clinvar, clinvarVcf({ ...CLINVAR, '1:20:T': 'Benign' }));
    await classify('1:30:A', 'CLASS3_VUS');
    expect([await alerts(), await alerts({ with_dismissed: true })]).toEqual([
      [],
      [`S0 clinvar vus_resolved ${keyOf('1:20:T')}`],
    ]);
  });
});
