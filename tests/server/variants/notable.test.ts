import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { parseFilter } from '../../../src/core/filter/parse.js';
import { BUILT_IN_PRESETS } from '../../../src/core/filter/presets.js';
import { printFilter } from '../../../src/core/filter/print.js';
import { Parameters, VariantEngine } from '../../../src/server/results/parquet/engine.js';
import { NOTABLE_FILE } from '../../../src/server/results/parquet/notable.js';
import { PARQUET_FILE, writeParquet } from '../../../src/server/results/parquet/parquet.js';
import { Selection } from '../../../src/server/results/variants/selection.js';
import { VariantView } from '../../../src/server/results/variants/variant-view.js';
import { scratch } from '../../support/files.js';
import { arbitraryFilter } from '../../support/filters.js';

const EFFECTS = {
  MODIFIER: 'intron_variant',
  LOW: 'splice_region_variant&intron_variant',
  HIGH: 'stop_gained',
  UNKNOWN: 'coding_sequence_variant',
};
const CLASSES = [undefined, 'Benign', 'Pathogenic', 'Uncertain_significance'];

/** Every combination of what decides whether a row is set aside. */
function callsWith(gaps) {
  const calls = [];
  for (const [impact, func] of Object.entries(EFFECTS))
    for (const frequency of [undefined, 0.001, 0.01, 0.4])
      for (const significance of CLASSES)
        for (const not_loaded of gaps)
          calls.push({
            ...{
              chrom: '1',
              pos: calls.length + 1,
              ref: 'A',
              alt: 'C',
              impact,
              worst_impact: impact,
              func,
              not_loaded,
              read_depth: 30,
            },
            gnomad_g_max: not_loaded?.includes('gnomad') ? undefined : frequency,
            clinvar_CLNSIG: not_loaded?.includes('clinvar') ? undefined : significance,
          });
  // Common modifiers that the presets want all the same.
  const [common] = calls.filter(({ gnomad_g_max }) => gnomad_g_max === 0.4);
  for (const reason of [{ small_rna: 'U4' }, { spliceai: 0.5 }, { gnomad_g_faf: 0 }])
    calls.push({ ...common, ...reason, pos: calls.length + 1 });
  return calls;
}

let engine;
beforeAll(
  () => void (engine = new VariantEngine({ home: scratch(), VARYA_QUERY_MEMORY_MB: 256, VARYA_CORES: 1 })),
);
afterAll(() => engine.close());

async function largeResult(gaps) {
  const folder = scratch();
  const calls = callsWith(gaps);
  const facts = await writeParquet([calls], {
    path: join(folder, PARQUET_FILE),
    scratchFolder: scratch(),
    extra: [],
    notableFrom: 0,
  });
  const run = {
    storage_prefix: folder,
    files: [PARQUET_FILE, NOTABLE_FILE],
    columns: facts.columns,
    sources: { spliceai: '1' },
    not_loaded: facts.notLoaded,
  };
  const asStored = Object.entries(run).map(([key, value]) => [
    key,
    key === 'storage_prefix' ? value : JSON.stringify(value),
  ]);
  const result = { sample: {}, run: Object.fromEntries(asStored), analysis: { files: '[]' } };
  // The laboratory calls one of the rows that were set aside pathogenic.
  const key = `1-${calls.find(({ gnomad_g_max }) => gnomad_g_max === 0.4).pos}-A-C`;
  const classes = {
    columns: { xMD: `case when stored.id = '${key}' then 'CLASS5_PATHOGENIC' end` },
    clause: '',
    keys: [key],
  };
  return async (filter, mayUseNotable) => {
    const selection = new Selection(result, { filter });
    const isSmall = mayUseNotable && selection.dropsSetAside();
    const view = await VariantView.open(
      { storage: { localPath: async (path) => path } },
      result,
      [classes],
      isSmall,
    );
    const parameters = new Parameters();
    const query = `select count(*) as read, list(pos order by pos) filter (${selection.where(parameters)}) as kept from variants`;
    return (await engine.use(async (bench) => (await view.create(bench), bench.rows(query, parameters))))[0];
  };
}

it.each([[[undefined]], [[undefined, 'gnomad_genomes', 'clinvar']]])(
  'the small file gives the same rows as the whole: %j',
  async (gaps) => {
    const query = await largeResult(gaps);
    const further = fc.constantFrom(
      ...['func = stop_gained', 'func = intron_variant', 'xMD >= CLASS3_VUS', 'is pathogenic'].map((text) =>
        parseFilter(text),
      ),
    );
    let fromSmall = 0;
    await fc.assert(
      fc.asyncProperty(
        arbitraryFilter(fc.constantFrom('benign', 'pathogenic', 'uncertain significance'), [further]),
        async (filter) => {
          const quick = await query(printFilter(filter), true);
          if (quick.read === callsWith(gaps).length) return;
          fromSmall++;
          expect(quick.kept).toEqual((await query(printFilter(filter), false)).kept);
        },
      ),
      {
        seed: 10,
        numRuns: 120,
        examples: [
          [parseFilter(BUILT_IN_PRESETS[0].filter)],
          ...['is known_pathogenic', 'is functional', 'gnomad_g_faf < 0.01'].map((text) => [
            parseFilter(text),
          ]),
        ],
      },
    );
    expect(fromSmall).toBeGreaterThan(10);
  },
);

it('a small file that was written without small RNAs and splicing scores is not read for them', () => {
  const isEnough = (filter, columns) => {
    const run = {
      columns: JSON.stringify(columns),
      sources: '{"spliceai":"1"}',
      not_loaded: '["gnomad_genomes"]',
    };
    return new Selection({ sample: {}, run }, { filter }).dropsSetAside();
  };
  const older = { worst_impact: 'text', func: 'terms', local: 'text', spliceai: 'decimal' };
  const filters = ['is functional', 'is predicted_splicing', 'has small_rna', 'worst_impact >= MODERATE'];
  expect(filters.map((filter) => isEnough(filter, older))).toEqual([false, false, false, true]);
  expect(filters.map((filter) => isEnough(filter, { ...older, small_rna: 'terms' }))).toEqual([
    true,
    true,
    true,
    true,
  ]);
});
