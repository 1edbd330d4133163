import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { clinvarVcf, genesNamed, keyOf, passing, registerClinic, sampleWith } from '../support/clinic.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import { testServer } from '../support/server.js';
import { CLASSES, include, openPoints, signWithReasons } from '../support/signing.js';

/** The first is in BRCA1, and the second in SCN1A. */
const [FINDING, PLAIN] = ['1:22:T', '2:20:T'].map(keyOf);
const CALLS = { '1:20:T': 'het', '1:22:T': 'het', '2:20:T': 'het' };

let user, api, project;
let count = 0;
const newCase = (fields) =>
  sampleWith(user, project, `case${++count}`, CALLS, { diagnosis: 'Epilepsy', ...fields });

beforeAll(async () => {
  const server = await testServer();
  await registerClinic(server, {
    ...genesNamed('BRCA1', 'SCN1A'),
    clinvar: clinvarVcf({ '1:22:T': 'Pathogenic' }),
  });
  user = await server.user('expert');
  ({ api } = user);
  project = await api.projects.create({ name: 'Exomes' });
});

describe('secondary findings that the patient declined', () => {
  let sample, id;
  beforeAll(async () => {
    sample = await newCase({});
    ({ id } = sample);
    await api.variants.decide({ id, variant_id: FINDING, in_report: true, internal_note: 'Tell her' });
    await api.reports.remark({ id, variant_id: FINDING, is_secondary: true });
    await api.samples.update({ id, secondary_choice: 'declined' });
  });

  it('are in no table, search, export, draft or point', async () => {
    const page = await api.variants.list({ sample_id: id });
    expect(page).toMatchObject({
      count: 1,
      results: [{ id: PLAIN }],
      warnings: [expect.stringContaining('declined')],
    });
    await expect(api.classification.get({ id, variant_id: FINDING })).rejects.toMatchObject({ status: 404 });
    for (const variant of [FINDING, keyOf('1:25:C')])
      expect((await api.cascade.ask({ id, variant })).results).toMatchObject([
        { ground: 'declined', call: null, read_depth: null },
      ]);
    expect((await api.search.variants({ query: 'BRCA1' })).count).toBe(0);
    expect((await api.search.variants({ query: 'SCN1A' })).count).toBe(1);
    expect((await api.cohort.cluster({ id: project.id })).variants.map((each) => each.id)).toEqual([PLAIN]);

    const records = async (name) =>
      String(gunzipSync(await bytesOf(api.analyses.file({ id, name })))).match(/^chr\d\t\d+/gm);
    for (const name of ['variants.vcf.gz', 'calls.vcf.gz']) expect(await records(name)).toEqual(['chr2\t20']);
    expect((await bytesOf(api.analyses.file({ id, name: 'variants.vcf.gz.tbi' }))).length).toBeGreaterThan(0);

    const texts = [
      JSON.stringify([
        await api.reports.check({ id }),
        await api.reports.review({ id }),
        await api.cohort.screening({ sample_ids: [id] }),
      ]),
      await bytesOf(api.variants.download({ sample_id: id })),
      await bytesOf(api.audit.case({ id })),
      (await pdfPages(await bytesOf(api.reports.download({ id })))).join(),
    ];
    for (const text of texts) expect(String(text)).not.toMatch(/1-22-|chr1.22|Tell her|Pathogenic\b/);
  });

  it('come back when the referral concerns the gene, or with consent', async () => {
    await api.samples.update({ id, diagnosis: 'Epilepsy. Mother had breast cancer' });
    expect(await passing(user, sample, 'has acmg_sf')).toBe('1:20:T');
    expect(await openPoints(user, id, 'negative')).toContain('hidden_related');
    await api.samples.update({ id, diagnosis: 'BRCA1?' });
    expect(await openPoints(user, id, 'negative')).toContain(`related_secondary:${FINDING}`);
    await api.samples.update({ id, diagnosis: 'Epilepsy', secondary_choice: 'given' });
    expect(await passing(user, sample, 'has acmg_sf')).toBe('1:20:T 1:22:T');
    await api.samples.update({ id, secondary_choice: 'declined' });
  });

  it('leave the signer to confirm the genes, which the report names as not examined', async () => {
    expect(await openPoints(user, id, 'negative')).toEqual(['secondary_scope']);
    await signWithReasons(user, id, 'negative');
    expect(await wordReport(user, id)).toMatch(/declined findings unrelated.* not examined: .*BRCA1/);
    expect(String(await bytesOf(api.reports.content({ id })))).not.toContain(FINDING);
  });

  it('are not named as set aside where only a word of the referral kept them in sight', async () => {
    const other = await newCase({ secondary_choice: 'declined', extra_info: 'An uncle had a tumour' });
    await api.variants.decide({ id: other.id, variant_id: FINDING, in_report: false, comment: 'Unrelated' });
    expect(await wordReport(user, other.id)).not.toMatch(/set aside|c\.7A/);
  });

  it.each([
    ['a gene that the diagnosis names', { diagnosis: 'brca1?' }],
    ['a familial variant that is given by its position', { familial_variants: [FINDING] }],
  ])('never take %s', async (_, fields) => {
    const other = await newCase({ ...fields, secondary_choice: 'declined' });
    expect(await openPoints(user, other.id, 'negative')).toContain(`variant:${FINDING}`);
  });
});

describe('a secondary finding outside the gene list', () => {
  it('is only mentioned while nobody has asked, and must be settled once there is consent', async () => {
    const { id } = await newCase({});
    const list = await api.geneLists.create({ name: 'Epilepsy', genes: ['SCN1A'] });
    await api.reports.edit({ id, gene_lists: [{ id: list.id }] });
    expect((await api.reports.check({ id })).points.map(({ kind }) => kind)).toContain('secondary_unasked');
    expect(await openPoints(user, id, 'negative')).toEqual([]);

    await api.samples.update({ id, secondary_choice: 'given' });
    expect(await openPoints(user, id, 'negative')).toEqual([`variant:${FINDING}`]);
    await include(user, id, FINDING, CLASSES.pathogenic);
    expect(await openPoints(user, id, 'positive')).toEqual([`unmarked_secondary:${FINDING}`]);
    await api.reports.remark({ id, variant_id: FINDING, is_secondary: true });
    await api.reports.close({ id, status: 'negative', seen: (await api.reports.check({ id })).digest });
    expect(await wordReport(user, id)).toMatch(
      /with a secondary finding[^]*BRCA1[^]*sought among the imported calls/,
    );
  });
});
