import { beforeAll, describe, expect, it } from 'vitest';
import { toText } from '../../src/core/index.js';
import { AccessedRecords } from '../../src/server/platform/accessed-records.js';
import { requireResult } from '../../src/server/results/published/results.js';
import { downloadVariants } from '../../src/server/results/variants/download.js';
import { Selection } from '../../src/server/results/variants/selection.js';
import { CHR1, tabbed } from '../support/annotation.js';
import {
  clinvarVcf,
  keyOf,
  passing,
  registerClinic,
  sampleWith,
  sitesVcf,
  variantsOf,
} from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { wordReport } from '../support/reports.js';
import { attach, testServer } from '../support/server.js';

const term = (id, name, parent) =>
  `[Term]\nid: HP:${id}\nname: ${name}\n${parent ? `is_a: HP:${parent} ! above\n` : ''}`;
const OBO = [
  term('0000118', 'Phenotypic abnormality'),
  term('0000707', 'Abnormality of the nervous system', '0000118'),
  `${term('0001250', 'Seizure', '0000707')}synonym: "Epileptic fit" EXACT []\n`,
  term('0002123', 'Myoclonic seizure', '0001250'),
  term('0001638', 'Cardiomyopathy', '0000118'),
].join('\n');
const HPO = tabbed(
  'ncbi_gene_id gene_symbol hpo_id',
  ...[
    '11 ALPHA HP:0001638',
    '11 ALPHA HP:0000006',
    '22 BETA HP:0002123',
    '22 BETA HP:0000006',
    '33 GAMMA HP:0001638',
  ],
);
const CIVIC = tabbed(
  'molecular_profile molecular_profile_id disease therapies evidence_type evidence_direction evidence_level significance',
  'ALPHA~A2V 1 Melanoma Drugamab Predictive Supports A Sensitivity',
  'ALPHA~K3E 2 Melanoma Drugamab Predictive Does~Not~Support A Sensitivity',
);

/** Upstream, 5′ UTR, Ala2Val, Lys3Glu, Trp4Ter, the donor site, the intron; and Ala2Val in the other gene. */
const CALLS = Object.fromEntries(
  ['1:5:A', '1:12:T', '1:20:T', '1:22:G', '1:27:A', '1:35:A', '1:45:G', '2:20:T'].map((name) => [
    name,
    'het',
  ]),
);

let server, user, other, project, sample, tumour;

beforeAll(async () => {
  server = await testServer();
  [user, other] = [await server.user(), await server.user()];
  await registerClinic(server, {
    clinvar: clinvarVcf({ '1:22:G': 'Benign', '1:45:G': 'Pathogenic' }),
    gnomad_genomes: sitesVcf({ '1:22:G': 'AF=0.2', '1:45:G': 'AF=0.03', '2:12:T': 'AF=0.1' }),
    gnomad_exomes: sitesVcf({ '1:22:G': 'AF=0.2', '2:12:T': 'AF=0.1' }),
    ...{ hpo: HPO, hpo_terms: OBO, civic: CIVIC },
  });
  project = await user.api.projects.create({ name: 'Review' });
  [sample, tumour] = await Promise.all([
    sampleWith(user, project, 'patient', CALLS),
    sampleWith(user, project, 'tumour', CALLS, { type_vc: 'somat' }),
  ]);
});

describe('a gene list', () => {
  let list;

  it('reports outdated, ambiguous and unknown symbols, and takes a current one over an alias', async () => {
    const { entries, warnings } = await user.api.geneLists.check({ text: 'c1orf1, beta\nTWIN; NOSUCH' });
    expect(entries.map(({ symbol, status }) => `${symbol} ${status}`)).toEqual([
      'ALPHA outdated',
      'BETA current',
      'TWIN ambiguous',
      'NOSUCH unknown',
    ]);
    expect(warnings.join(' ')).toMatch(/NOSUCH.*c1orf1 → ALPHA.*TWIN → ALPHA \/ BETA/);
  });

  it.each([
    'Cardio: alpha, beta\nNOSUCH',
    'Alpha beta\nNOSUCH',
    'ALPHA\nBETA\nGene\nNOSUCH',
    'alpha, beta\nGene\tNote\nNOSUCH\tx',
  ])('keeps the genes of what looks like a title, and says so: %j', async (text) => {
    const { genes, warnings } = await user.api.geneLists.check({ text });
    expect(genes).toEqual(['ALPHA', 'BETA', 'NOSUCH']);
    expect(warnings.join(' ')).toContain('were kept: ALPHA, BETA');
  });

  it("keeps a variant that neither source has seen, in the docs' example", async () => {
    const file = await attach(
      user,
      scratchFile('genes.csv', 'Ген;Комментарий\nC1orf1;old name\nNOSUCH;\n'),
      'table',
    );
    list = await user.api.geneLists.create({ name: 'Cardio', file });
    const filter = 'impact >= MODERATE and gnomad_g_max < 0.01 and gene in @cardio and not clinvar = benign';
    expect(await passing(user, sample, filter)).toBe('1:20:T 1:27:A 1:35:A');
    expect(await user.api.variants.list({ sample_id: sample.id, filter })).toMatchObject({
      gene_lists: [{ id: list.id, name: 'Cardio', version: 1 }],
      warnings: [expect.stringContaining('NOSUCH')],
    });
    const { clauses, count } = await user.api.variants.explain({ sample_id: sample.id, filter });
    expect(count).toBe(3);
    expect(clauses.map(({ removes, removes_alone, left }) => [removes, removes_alone, left])).toEqual([
      [3, 2, 5],
      [2, 0, 4],
      [1, 1, 3],
      [1, 0, 3],
    ]);
  });

  it.each([
    ['gene = C1orf1 within CDS', '1:20:T 1:22:G 1:27:A 1:35:A'],
    ['gene in @cardio within gene', '1:12:T 1:20:T 1:22:G 1:27:A 1:35:A 1:45:G'],
    ['gene in (beta) within mRNA', '2:20:T'],
    ['gene not in @cardio', '2:20:T'],
    ['gene != C1orf1', '2:20:T'],
    ['is pathogenic', '1:45:G'],
  ])('%s keeps: %s', async (filter, expected) => {
    expect(await passing(user, sample, filter)).toBe(expected);
  });

  it('keeps its versions, and a report names the one that was used', async () => {
    await user.api.reports.edit({ id: sample.id, gene_lists: [{ id: list.id }] });
    expect(
      (
        await user.api.geneLists.update({
          id: list.id,
          comment: 'No new genes',
          genes: ['nosuch'.toUpperCase(), 'ALPHA'],
        })
      ).version,
    ).toBe(1);
    expect((await user.api.geneLists.update({ id: list.id, genes: ['BETA'] })).version).toBe(2);
    expect((await user.api.geneLists.versions({ id: list.id })).results[0]).toMatchObject({
      added: ['BETA'],
      removed: ['ALPHA', 'NOSUCH'],
    });
    expect(await passing(user, sample, 'gene in @cardio')).toBe('2:20:T');
    expect(await passing(user, sample, 'gene in @cardio:1 and pos = 20')).toBe('1:20:T');
    expect(await wordReport(user, sample.id)).toMatch(
      /"Cardio", version 1\.\nGenes reviewed.*: ALPHA\.\nGenes not assessed: NOSUCH\./,
    );
  });

  it('is an error when it is misspelt or hidden, and never an empty table', async () => {
    await expect(passing(user, sample, 'gene in @cardo')).rejects.toThrow('Did you mean "Cardio"?');
    await other.api.geneLists.create({ name: 'secret', genes: ['BETA'] });
    await expect(
      user.api.variants.download({ sample_id: sample.id, filter: 'gene in @secret' }),
    ).rejects.toThrow('no gene list "secret"');
  });
});

describe('presets', () => {
  it('all run, and a clinical one lets a known pathogenic variant through and says why', async () => {
    const { results } = await user.api.presets.list();
    const kept = {};
    for (const { slug, type_vc, filter, ordering } of results)
      kept[slug] = await variantsOf(user, type_vc === 'germ' ? sample : tumour, { filter, ordering });
    expect(Object.keys(kept.rare).sort()).toEqual(['1:20:T', '1:27:A', '1:35:A', '1:45:G', '2:20:T']);
    expect([kept.rare['1:45:G'].kept_as, kept.rare['1:20:T'].kept_as]).toEqual(['known_pathogenic', null]);
    expect(Object.keys(kept.recessive)).not.toContain('2:20:T');
    expect(Object.keys(kept.actionable)).toEqual(['1:20:T', '1:45:G']);
  });

  it('are saved only with a sound filter, and shared only when public', async () => {
    const preset = { name: 'Mine', type_vc: 'germ', filter: 'is omim' };
    await expect(user.api.presets.create({ ...preset, filter: 'is omin' })).rejects.toThrow(
      'Did you mean omim?',
    );
    const { id } = await user.api.presets.create(preset);
    const saved = async () =>
      (await other.api.presets.list({ type_vc: 'germ' })).results.filter((each) => each.id);
    expect(await saved()).toEqual([]);
    await user.api.presets.update({ id, public: true });
    expect(await saved()).toMatchObject([{ name: 'Mine', can_edit: false }]);
    await expect(other.api.presets.remove({ id })).rejects.toThrow('Only its owner');
  });

  it('cannot be public while they name a private gene list', async () => {
    const list = await user.api.geneLists.create({ name: 'Secret', genes: ['ALPHA'] });
    const { id } = await user.api.presets.create({
      name: 'By list',
      type_vc: 'germ',
      filter: 'gene in @secret',
    });
    await expect(user.api.presets.update({ id, public: true })).rejects.toThrow(
      'no public gene list "secret"',
    );
    await user.api.geneLists.update({ id: list.id, public: true });
    expect((await user.api.presets.update({ id, public: true })).public).toBe(true);
    await user.api.presets.remove({ id });
    await user.api.geneLists.remove({ id: list.id });
  });
});

describe('phenotypes', () => {
  it('find HPO terms by a synonym or a number', async () => {
    const found = async (search) =>
      (await user.api.phenotypes.terms({ search })).results.map(({ name }) => name);
    expect([await found('epileptic'), await found('1638'), await found('seiz')]).toEqual([
      ['Seizure'],
      ['Cardiomyopathy'],
      ['Seizure', 'Myoclonic seizure'],
    ]);
    expect(await found('Seizure (HP:0001250)')).toEqual(['Seizure']);
    await expect(user.api.phenotypes.create({ name: 'x', terms: ['HP:9999999'] })).rejects.toThrow(
      'has no term',
    );
  });

  it("rank the gene that matches the patient's first, with the reasons", async () => {
    const ranked = async () =>
      Object.entries(await variantsOf(user, sample, { filter: 'pos = 20', ordering: ['-rank_score'] }));
    const fits = await user.api.phenotypes.create({ name: 'Судороги', terms: ['HP:0001250'] });
    await user.api.samples.update({ id: sample.id, phenotypes: ['судороги'] });
    const [[name, best], [, worse]] = await ranked();
    expect([name, best.phenotype_score, worse.phenotype_score]).toEqual(['2:20:T', 1, 0]);
    expect(best).toMatchObject({
      phenotype_matches: 'Seizure',
      rank_reasons: 'very_rare&impact_MODERATE&mode_fits',
      rank_score: 0.385,
    });
    await expect(other.api.phenotypes.update({ id: fits.id, terms: [] })).rejects.toThrow('was not found');
    expect((await user.api.phenotypes.list({ search: 'HP:0001250' })).results).toMatchObject([
      { samples_count: 1, terms: [{ name: 'Seizure' }] },
    ]);

    await user.api.samples.update({ id: sample.id, phenotypes: ['cardiomyopathy', 'Tall'] });
    expect((await ranked())[0][0]).toBe('1:20:T');
    const { warnings, results } = await user.api.variants.list({
      sample_id: sample.id,
      ordering: ['-rank_score'],
    });
    expect(warnings.join()).toContain('no HPO terms, and do not count in the ranking: Tall');
    expect([results[0].id, results.at(-1).rank_reasons]).toEqual([
      keyOf('1:45:G'),
      expect.stringContaining('known_benign'),
    ]);
  });
});

describe('classification', () => {
  const ofVariant = (owner, name) => ({ id: owner.id, variant_id: keyOf(name) });

  it('suggests criteria, which a reviewer accepts or changes, and keeps who gave the class', async () => {
    const { classification } = user.api;
    const variant = ofVariant(sample, '1:27:A');
    const first = await classification.get(variant);
    const states = Object.fromEntries(
      first.acmg.criteria.map(({ code, suggested }) => [code, suggested.state]),
    );
    expect(states).toMatchObject({ PM2: 'met', BA1: 'not_met', PVS1: 'not_assessed', PS3: 'not_assessed' });
    expect(first).toMatchObject({ classified: null, acmg: { points: 1, suggested_class: 'CLASS3_VUS' } });

    const criteria = [
      { code: 'PVS1', state: 'met', strength: 'strong' },
      { code: 'PS3', state: 'met' },
      { code: 'PM2', state: 'met' },
    ];
    expect((await classification.decide({ ...variant, criteria })).acmg).toMatchObject({
      points: 9,
      suggested_class: 'CLASS4_LIKELYPATHOGINIC',
    });
    expect((await variantsOf(user, sample))['1:27:A'].xMD).toBeNull();
    await classification.classify({ ...variant, pathogen_class: 'CLASS4_LIKELYPATHOGINIC' });
    await expect(
      classification.classify({ ...variant, pathogen_class: 'CLASS5_PATHOGENIC' }),
    ).rejects.toThrow('Say why');
    const { history } = await classification.classify({
      ...variant,
      pathogen_class: 'CLASS5_PATHOGENIC',
      reason: 'Segregates',
    });
    expect(history).toMatchObject([
      {
        user: user.email,
        database: 'Review',
        reason: 'Segregates\nACMG: PVS1_Strong, PS3, PM2_Supporting\n(ACMG/AMP 2015 + ClinGen SVI)',
      },
      {},
    ]);
    expect((await variantsOf(user, sample))['1:27:A'].xMD).toBe('CLASS5_PATHOGENIC');
    await user.api.variants.decide({ ...variant, in_report: true });
    expect(await wordReport(user, sample.id)).toContain('PVS1_Strong, PS3, PM2_Supporting');
    expect((await classification.decide({ ...variant, criteria: [{ code: 'PS3' }] })).acmg.points).toBe(5);
  });

  it('sets a somatic tier by evidence, and never takes an unknown variant for benign', async () => {
    const tiers = async () =>
      Object.fromEntries(
        Object.entries(await variantsOf(user, tumour)).map(([name, { tier }]) => [name, tier]),
      );
    expect(await tiers()).toMatchObject({ '1:20:T': 2, '1:22:G': 4, '1:45:G': 3, '2:20:T': 3 });
    await user.api.samples.update({ id: tumour.id, tumour_type: 'melanoma' });
    expect((await variantsOf(user, tumour))['1:20:T']).toMatchObject({
      tier: 1,
      tier_score: 6,
      cbp1: 2,
      cbp2: 0,
      cbp5: null,
      cbp7: 1,
      cbp9: null,
      cbp12: 2,
    });

    const variant = ofVariant(tumour, '2:20:T');
    await expect(
      user.api.classification.decide({ ...variant, criteria: [{ code: 'cbp3', score: 3 }] }),
    ).rejects.toThrow('from 0 to 2');
    expect(
      (await user.api.classification.decide({ ...variant, criteria: [{ code: 'cbp3', score: 1 }] })).amp
        .suggested_tier,
    ).toBe(2);
    const { body } = await user.api.variants.download({
      sample_id: tumour.id,
      filter: 'tier <= 2',
      columns: ['gene', 'tier'],
    });
    expect(await toText(body)).toBe('gene\ttier\nALPHA\t1\nBETA\t2\n');
  });
});

it('joins a table that is made in parts, also when some are empty', async () => {
  const context = {
    ...server.services,
    caller: { id: user.id, role: 'user' },
    accessed: new AccessedRecords(),
  };
  const result = await requireResult(context, sample.id);
  const table = async (format, filter, partRows) =>
    toText(
      await downloadVariants(context, result, new Selection(result, { filter }), {
        format,
        columns: ['pos'],
        partRows,
      }),
    );
  for (const [filter, places] of [
    ['', [5, 12, 20, 22, 27, 35, 45, 20]],
    ['pos = 20', [20, 20]],
    ['pos = 1', []],
  ]) {
    expect(await table('tsv', filter, 2)).toBe(`${['pos', ...places].join('\n')}\n`);
    expect(JSON.parse(await table('json', filter, 3))).toEqual(places.map((pos) => ({ pos })));
  }
});

it("counts a sample's variants by kind", async () => {
  const statistics = await user.api.variants.statistics({ sample_id: sample.id, filter: 'chrom = 1' });
  expect(statistics).toMatchObject({
    total: 7,
    snp: 7,
    indel: 0,
    groups: { ab: [{ value: '0.5', count: 7 }], read_depth: [{ value: '30', count: 7 }] },
  });
  expect(statistics.groups.impact).toEqual(
    expect.arrayContaining([
      { value: 'HIGH', count: 2 },
      { value: 'MODERATE', count: 2 },
    ]),
  );
});

it('serves the genome by ranges that its index names, and the genes as a BED', async () => {
  const { browser } = user.api;
  const textOf = async (download) => toText((await download).body);
  const [, [name, , offset]] = (await textOf(browser.index({ id: sample.id })))
    .split('\n')
    .map((line) => line.split('\t'));
  const headers = { authorization: `Bearer ${user.token}`, range: `bytes=${+offset + 15}-${+offset + 20}` };
  const reply = await fetch(`${server.url}/api/samples/samples/${sample.id}/browser/reference/`, { headers });
  expect([name, reply.status, await reply.text()]).toEqual(['chr2', 206, 'ATGGCT']);
  expect(await textOf(browser.sequence({ id: sample.id }))).toBe(`>chr1\n${CHR1}\n>chr2\n${CHR1}\n`);
  expect(await textOf(browser.genes({ id: sample.id, chrom: '1' }))).toBe(
    'chr1\t10\t90\tALPHA NM_1.2\t0\t+\t15\t82\t0\t2\t24,25\t0,55\n',
  );
});
