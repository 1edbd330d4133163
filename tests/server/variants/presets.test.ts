import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  applyPresets,
  clingenPathogenic,
  clinvarPathogenic,
  openAnnotator,
} from '../../../bench/presets/recall.js';
import { BUILT_IN_PRESETS } from '../../../src/core/filter/presets.js';
import { Parameters, VariantEngine } from '../../../src/server/results/parquet/engine.js';
import { PARQUET_FILE, writeParquet } from '../../../src/server/results/parquet/parquet.js';
import { Selection } from '../../../src/server/results/variants/selection.js';
import { VariantView } from '../../../src/server/results/variants/variant-view.js';
import { hasSharedData, scratch, sharedData } from '../../support/files.js';

const INTRONIC = { worst_impact: 'MODIFIER', func: 'intron_variant' };
const CONFLICT = 'Conflicting_interpretations_of_pathogenicity';
const seen = (frequency) => ({ gnomad_e_max: frequency, gnomad_e_af: frequency, gnomad_e_faf: frequency });

/** A rare heterozygous missense variant, unless it says otherwise. */
const ROWS = {
  missense: { protein: 'p.Arg1699Gln', transcript: 'NM_1.2' },
  deep: INTRONIC,
  donor: { worst_impact: 'LOW', func: 'splice_donor_region_variant&intron_variant' },
  tract: { worst_impact: 'LOW', func: 'splice_polypyrimidine_tract_variant&intron_variant' },
  cryptic: { ...INTRONIC, spliceai: 0.2 },
  unscored: { ...INTRONIC, not_loaded: 'spliceai' },
  snRna: {
    worst_impact: 'MODIFIER',
    func: 'non_coding_transcript_exon_variant',
    local: 'noncoding_exon',
    small_rna: 'U4',
  },
  longRna: { worst_impact: 'MODIFIER', func: 'non_coding_transcript_exon_variant', local: 'noncoding_exon' },
  common: seen(0.005),
  truncating: { ...seen(0.005), worst_impact: 'HIGH', protein: 'p.Glu23ValfsTer17' },
  oneOf16: { gnomad_e_max: 0.0625, gnomad_e_af: 0.0008, gnomad_e_faf: 0 },
  founder: {
    ...INTRONIC,
    ...seen(0.02),
    clinvar_CLNSIG: CONFLICT,
    clinvar_CLNSIGCONF: 'Pathogenic(40)|Uncertain_significance(1)',
  },
  doubted: {
    ...seen(0.02),
    clinvar_CLNSIG: CONFLICT,
    clinvar_CLNSIGCONF: 'Benign(9)|Likely_benign(2)|Pathogenic(10)',
  },
  known: { ...seen(0.02), clinvar_CLNSIG: 'Pathogenic' },
};
const NAMES = Object.keys(ROWS);

let engine, folder, facts;
beforeAll(async () => {
  folder = scratch();
  const usual = {
    chrom: '1',
    ref: 'A',
    alt: 'C',
    filter: 'PASS',
    worst_impact: 'MODERATE',
    func: 'missense_variant',
  };
  const calls = Object.values(ROWS).map((row, at) => ({ ...usual, pos: at + 1, ...row }));
  facts = await writeParquet([calls], {
    path: join(folder, PARQUET_FILE),
    scratchFolder: scratch(),
    extra: [],
  });
  engine = new VariantEngine({ home: scratch(), VARYA_QUERY_MEMORY_MB: 256, VARYA_CORES: 1 });
});
afterAll(() => engine.close());

/** `family` is SQL for the family's columns, and `lacking` names columns that the result was stored without. */
async function kept(text, { family = {}, lacking = [] } = {}) {
  const columns = Object.fromEntries(Object.entries(facts.columns).filter(([key]) => !lacking.includes(key)));
  const run = {
    storage_prefix: folder,
    files: JSON.stringify([PARQUET_FILE]),
    columns: JSON.stringify(columns),
    sources: JSON.stringify({ spliceai: '1', gnomad_exomes: '1' }),
    not_loaded: JSON.stringify(facts.notLoaded),
  };
  const result = { sample: {}, run, analysis: { files: '[]' } };
  const selection = new Selection(result, {
    filter: BUILT_IN_PRESETS.find(({ slug }) => slug === text)?.filter ?? text,
  });
  const view = await VariantView.open({ storage: { localPath: async (path) => path } }, result, [
    { columns: family, clause: '' },
  ]);
  const parameters = new Parameters();
  await engine.use((bench) => view.prepare(bench));
  // DuckDB would rename the added column of a name that the file has, so the file's is taken out first.
  const source = view
    .rows(selection.needs)
    .replace('stored.*', lacking.length > 0 ? `stored.* exclude (${lacking.join()})` : 'stored.*');
  const query = `select ordinal from ${source} where ${selection.where(parameters)} order by ordinal`;
  const rows = await engine.use((bench) => bench.rows(query, parameters));
  return {
    names: rows.map(({ ordinal }) => NAMES[ordinal]).join(' '),
    warnings: selection.warnings().map(({ key }) => key),
  };
}

describe('the presets', () => {
  it('keep what may change splicing or a small RNA, founder variants and those of few alleles', async () => {
    expect(await kept('rare')).toEqual({
      names: 'missense donor tract cryptic snRna common truncating oneOf16 founder known',
      warnings: ['core:filter.noSpliceScore'],
    });
  });

  it("keep an unaffected parent's variant as dominant, and a truncating one up to 1%", async () => {
    const { names } = await kept('dominant', { family: { family_flags: "'reduced_penetrance'" } });
    expect(names).toBe('missense donor tract cryptic snRna truncating oneOf16 founder known');
  });

  it.each(['dominant', 'recessive', 'de_novo'])(
    '%s keeps a known pathogenic variant that fits no model',
    async (slug) => {
      expect((await kept(slug)).names).toBe('known');
    },
  );

  it('lose nothing of a result that was stored without the columns that they read', async () => {
    const lacking = ['small_rna', 'gnomad_g_faf', 'gnomad_e_faf', 'gnomad_e_an'];
    expect(await kept('rare', { lacking })).toEqual({
      names: 'missense donor tract cryptic snRna longRna common truncating oneOf16 founder known',
      warnings: ['core:filter.noSpliceScore', 'core:filter.noFilteringFrequency'],
    });
    expect(await kept('gnomad_e_an > 2000', { lacking })).toEqual({
      names: NAMES.join(' '),
      warnings: ['core:filter.notStored'],
    });
  });

  it.runIf(hasSharedData)(
    "keep 99.8% of ClinVar's and 98% of ClinGen's pathogenic variants without ClinVar",
    async () => {
      const data = sharedData('');
      const annotator = await openAnnotator(data, scratch(), true);
      const shareKept = async (alleles) => {
        const { all, dropped } = await applyPresets(annotator, alleles, scratch());
        return 1 - Math.max(...Object.values(dropped).map((calls) => calls.length)) / all;
      };
      expect(await shareKept(await clinvarPathogenic(data))).toBeGreaterThanOrEqual(0.998);
      expect(await shareKept(await clingenPathogenic(data))).toBeGreaterThanOrEqual(0.98);
      await annotator.close();
    },
  );
});

it.each([
  ['protein = E23fs', 'truncating'],
  ['protein = R1699', 'missense'],
  ['protein in (R169, R1699W, E23Vfs*1)', ''],
  ['transcript = NM_1', 'missense'],
  ['clinvar = Conflicting_classifications_of_pathogenicity', 'founder doubted'],
])('%s finds: %s', async (text, expected) => {
  expect((await kept(text)).names).toBe(expected);
});
