import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { translator } from '../../src/core/i18n/translate.js';
import { parentWarnings } from '../../src/core/sdk/parents.js';
import { callsVcf, keyOf, clinvarVcf, passing, registerClinic, variantsOf } from '../support/clinic.js';
import { hasSharedData, scratchFile, sharedData } from '../support/files.js';
import { wordReport } from '../support/reports.js';
import { analyse, attach, link, testServer, upload } from '../support/server.js';
import { CLASSES, include, openPoints } from '../support/signing.js';
import { tabbed } from '../support/annotation.js';

/** Of GRCh38's length, by which its pseudo-autosomal regions are known. */
const chrX = () =>
  Buffer.concat([Buffer.from('>chrX\n'), Buffer.alloc(156_040_895 + 2_600_681, `${'A'.repeat(60)}\n`)]);

/** The son, the father and the mother. */
const TRIO = {
  '1:20:T': 'het ref het',
  '1:22:G': 'het ref ref',
  '1:25:C': 'hom het het',
  '1:28:A': 'het merged merged',
  '1:45:G': 'het ref het',
  '2:20:T': 'het het ref',
  '2:22:G': 'het het ref',
  '2:25:C': 'het ref het',
  '2:70:A': 'ref het ref',
  'X:20000:G': 'het het ref',
  'X:5000000:G': 'hom ref ref',
  'X:5000100:G': 'hemi ref het',
};

let server, user, project, son, father, mother;
const importPed = async (text, options = {}) =>
  user.api.families.importPed({
    id: project.id,
    file: await attach(user, scratchFile('family.ped', text), 'table'),
    ...options,
  });

beforeAll(async () => {
  server = await testServer();
  user = await server.user();
  const hpo = tabbed('ncbi_gene_id gene_symbol hpo_id', '22 BETA HP:0000007');
  await registerClinic(server, { clinvar: clinvarVcf({ '2:25:C': 'Pathogenic' }), hpo }, chrX());
  project = await user.api.projects.create({ name: 'Trio' });
  const file_id = await upload(user, callsVcf(TRIO, 'son father mother'), 'import');
  [son, father, mother] = await Promise.all(
    ['son', 'father', 'mother'].map(async (name) =>
      analyse(
        user,
        await user.api.samples.create({ project_id: project.id, name, imported: { file_id, column: name } }),
      ),
    ),
  );
});

describe('a pedigree', () => {
  const PED = 'F son father mother 1 2\nF father 0 0 1 1\nF mother 0 0 2 1\nF aunt 0 0 2 1\n';

  it('leaves every model open before it is set', async () => {
    expect(await passing(user, son, 'is sporadic and chrom = 2')).toBe('2:20:T 2:22:G 2:25:C');
    expect(await passing(user, son, 'has models')).toBe('');
  });

  it('comes from a PED file, which a dry run only checks', async () => {
    expect(await importPed(PED, { dry_run: true })).toMatchObject({
      updated: 0,
      warnings: [expect.stringContaining('"aunt"')],
    });
    expect((await user.api.samples.get({ id: son.id })).father_id).toBeNull();
    expect((await importPed(PED)).updated).toBe(3);
    expect(await user.api.samples.get({ id: son.id })).toMatchObject({
      father_id: father.id,
      mother_id: mother.id,
      gender: 'male',
      affected: true,
    });
    expect((await user.api.families.get({ id: mother.id })).relatives).toMatchObject([
      { name: 'son', role: 'child' },
    ]);
  });

  it('is refused where it cannot be', async () => {
    const edit = (sample, fields) => user.api.samples.update({ id: sample.id, ...fields });
    await expect(edit(father, { father_id: son.id })).rejects.toThrow('their own ancestor');
    await expect(edit(son, { father_id: mother.id })).rejects.toThrow('wrong sex');
    await expect(edit(father, { gender: 'female' })).rejects.toThrow('wrong sex');
    const other = await user.api.projects.create({ name: 'Other' });
    await expect(
      user.api.samples.create({ project_id: other.id, name: 'x', mother_id: mother.id }),
    ).rejects.toThrow('not found in this project');
    expect((await user.api.samples.get({ id: father.id })).father_id).toBeNull();
  });
});

describe('a trio', () => {
  it("shows each parent's genotype, and tells a stated reference from a merge's 0/0", async () => {
    const rows = await variantsOf(user, son);
    expect(rows['1:20:T']).toMatchObject({
      father: 'ref',
      father_reads: '0/40',
      mother: 'het',
      mother_reads: '20/40',
    });
    expect(rows['1:28:A']).toMatchObject({ father: 'no_call', models: null, possible_models: 'sporadic' });
    expect((await variantsOf(user, father))['2:70:A']).toMatchObject({ children: 'son: ref', father: null });
  });

  it.each([
    ['is sporadic', '1:22:G 1:28:A X:5000000:G'],
    ['models = sporadic', '1:22:G X:5000000:G'],
    ['is autosomal_recessive', '1:25:C'],
    ['is x_recessive', 'X:5000100:G'],
    ['is autosomal_dominant', ''],
  ])('%s keeps: %s', async (filter, expected) => {
    expect(await passing(user, son, filter)).toBe(expected);
  });

  it("takes a father's pseudo-autosomal variant as autosomal", async () => {
    await user.api.samples.update({ id: father.id, affected: true });
    expect(await passing(user, son, 'models = autosomal_dominant')).toBe('2:20:T 2:22:G X:20000:G');
    await user.api.samples.update({ id: father.id, affected: false });
  });

  it.each([
    [
      'one from each parent',
      'chrom = 2',
      { '2:20:T': 'in_trans', '2:22:G': 'in_trans', '2:25:C': 'in_trans' },
    ],
    ['two from the father', 'chrom = 2 and pos < 25', {}],
    [
      'a new one with an inherited one',
      'chrom = 1 and pos < 25',
      { '1:20:T': 'phase_unknown', '1:22:G': 'phase_unknown' },
    ],
    ['a partner that the filter drops', 'chrom = 1 and pos in (22, 45) and impact >= MODERATE', {}],
  ])('pairs compound heterozygotes: %s', async (_, filter, expected) => {
    const rows = Object.entries(await variantsOf(user, son, { filter: `${filter} and is compound_het` }));
    expect(Object.fromEntries(rows.map(([name, row]) => [name, row.compound_het]))).toEqual(expected);
  });

  it('counts once in project_freq', async () => {
    const rows = Object.values(await variantsOf(user, son, { calc_project_freq: true }));
    expect(new Set(rows.map((row) => row.project_freq))).toEqual(new Set([1]));
  });

  it('suggests PM6 and PM3, and gives the report the origin', async () => {
    const metFor = async (name) => {
      const { acmg } = await user.api.classification.get({ id: son.id, variant_id: keyOf(name) });
      return acmg.criteria
        .filter(({ code, points }) => points !== 0 && /^(PS2|PM[36]|BP2)$/.test(code))
        .map(({ code }) => code);
    };
    expect([await metFor('1:22:G'), await metFor('1:28:A'), await metFor('2:20:T')]).toEqual([
      ['PM6'],
      [],
      ['PM3'],
    ]);
    await user.api.variants.decide({ id: son.id, variant_id: keyOf('1:22:G'), in_report: true });
    expect(await wordReport(user, son.id)).toContain(
      'Apparently de novo: absent from the called genotypes of both parents; not checked in reads',
    );
  });
});

describe('two reported alleles of a recessive gene', () => {
  const [paternal, alsoPaternal, maternal] = ['2:20:T', '2:22:G', '2:25:C'].map(keyOf);
  const LONE = 'lone_allele:BETA';
  let api, id;
  const open = () => openPoints(user, id, 'positive');
  const confirm = (variant_id, confirmation) => api.reports.remark({ id, variant_id, confirmation });

  beforeAll(async () => {
    [{ api }, { id }] = [user, son];
    await api.variants.decide({ id, variant_id: keyOf('1:22:G'), in_report: false });
  });

  it('make no positive while they are one, or lie on one copy', async () => {
    await include(user, id, paternal, CLASSES.pathogenic);
    await include(user, id, alsoPaternal, CLASSES.pathogenic);
    expect(await open()).toContain(LONE);
    await include(user, id, maternal, CLASSES.pathogenic);
    await api.reports.close({ id, status: 'positive', conclusion: 'Both copies are hit.' });
    expect(await wordReport(user, id)).toMatch(
      /Phase: In trans with BETA c\.10T&gt;C \(on different copies of the gene\)\. In cis with BETA c\.7A&gt;G/,
    );
  });

  it('are weighed again when an amendment refutes one, which is then no partner', async () => {
    await api.reports.reopen({ id, reason: 'Sanger came back' });
    await confirm(paternal, 'confirmed');
    expect(await open()).toEqual([]);
    await confirm(maternal, 'not_confirmed');
    await expect(api.reports.close({ id, status: 'positive' })).rejects.toMatchObject({
      details: {
        points: [{ id: LONE }, { id: 'kept_conclusion', text: expect.stringMatching(/: BETA c\.10T>C\.$/) }],
      },
    });
    await expect(
      api.reports.close({ id, status: 'positive', conclusion: 'One copy.' }),
    ).rejects.toMatchObject({
      details: { points: [{ id: LONE }] },
    });
    const { acmg } = await api.classification.get({ id, variant_id: paternal });
    expect(acmg.criteria.find(({ code }) => code === 'PM3').points).toBe(0);
    expect((await api.families.partners({ id, variant_id: paternal })).count).toBe(0);
    expect(await passing(user, son, 'chrom = 2 and is compound_het')).toBe('');
    expect(JSON.stringify((await api.reports.check({ id })).findings)).not.toContain('In trans');
  });

  it("take another method's finding as the second, unless it repeats the first", async () => {
    await confirm(alsoPaternal, 'not_confirmed');
    const finding = { method: 'MLPA', gene: 'beta', zygosity: 'het', pathogen_class: CLASSES.likely };
    const { findings } = await api.reports.addFinding({ id, ...finding, change: 'c.5C>T' });
    const edit = (fields) => api.reports.updateFinding({ id, finding_id: findings[0].id, ...fields });
    expect(await open()).toContain(LONE);
    await edit({ change: 'exon 1 deletion' });
    const check = await api.reports.check({ id });
    expect(check.points.map((point) => point.id)).not.toContain(LONE);
    expect(JSON.stringify(check.findings)).toContain('Not known to be in cis or in trans with BETA c.5C>T');
    await confirm(paternal, 'not_confirmed');
    expect(await open()).toContain(LONE);
    await edit({ zygosity: 'hemi' });
    await api.reports.settle({ id, points: ['kept_conclusion'], reason: 'It holds' });
    expect(await open()).toEqual([]);
  });
});

it('says that a parent is in the trash, before and after', async () => {
  const { api } = user;
  expect(await parentWarnings(api, [father], translator('en'))).toContain('"father" is the father of "son".');
  await api.trash.deleteSample({ id: father.id });
  const warnings = [expect.stringContaining('"father", is in the trash')];
  expect(await api.families.get({ id: son.id })).toMatchObject({
    deleted_parents: [{ id: father.id, name: 'father', role: 'father' }],
    warnings,
  });
  expect((await api.variants.list({ sample_id: son.id, filter: 'is sporadic' })).warnings).toEqual(warnings);
  expect(await openPoints(user, son.id)).toEqual(['deleted_parent:father']);
  await api.trash.restore({ kind: 'samples', ids: [father.id] });
});

describe.runIf(hasSharedData)('the Ashkenazi trio, from its reads', () => {
  const folder = sharedData('reads', 'trio_ashkenazi_grch38');
  let api, samples;

  beforeAll(async () => {
    const { owner } = server;
    api = owner.api;
    const panel = await api.panels.create({
      name: 'ABO',
      slug: 'abo',
      BEDFile: await attach(owner, `${folder}/targets.bed`),
    });
    const { id } = await api.projects.create({
      name: 'Ashkenazi',
      panel: panel.id,
      reference: { reference: `${folder}/ref.fa` },
    });
    samples = [];
    for (const name of ['HG002', 'HG003', 'HG004']) {
      const files = readdirSync(folder).filter((file) => file.startsWith(name));
      const file_ids = await Promise.all(files.map((file) => link(server, `${folder}/${file}`)));
      samples.push(await api.samples.create({ project_id: id, name, file_ids }));
    }
    await api.families.importPed({ id, file: await attach(owner, `${folder}/family.ped`, 'table') });
    await Promise.all(samples.map((sample) => analyse(owner, sample, { threads: 1 })));
  });

  const passed = async (sample, filter) =>
    (
      await api.variants.list({
        sample_id: sample.id,
        filter: `filter = PASS and ${filter}`,
        page_size: 1000,
      })
    ).results;

  it('has no new variant and no Mendelian error', async () => {
    const rows = await passed(samples[0], 'pos > 0');
    const inherited = rows.filter(({ father, mother }) =>
      [father, mother].some((genotype) => /^h/.test(genotype)),
    );
    expect(inherited.length).toBeGreaterThan(0.95 * rows.length);
    expect(rows.find(({ pos }) => pos === 6717)).toMatchObject({ hz: 'het', father: 'ref', mother: 'het' });
    // The mother's calls spell this haplotype as separate changes, so only her reads show that she has it.
    expect(rows.find(({ pos }) => pos === 16_992)).toMatchObject({ hz: 'hom', father: 'hom', mother: 'hom' });
    expect(await passed(samples[0], '(models = sporadic or family_flags = mendelian_error)')).toEqual([]);
    expect((await api.families.get({ id: samples[0].id })).warnings).toEqual([]);
  });

  it('is doubted once the mother and the son are swapped', async () => {
    const [child, dad, mum] = samples;
    await api.samples.update({ id: child.id, father_id: null, mother_id: null, gender: 'unknown' });
    await api.samples.update({ id: mum.id, father_id: dad.id, mother_id: child.id });
    expect((await api.families.get({ id: mum.id })).warnings.join()).toContain('contradict the pedigree');
  });
});
