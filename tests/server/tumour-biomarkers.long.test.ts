// A tumour beside its laboratory's normals, from reads: its background, its biomarkers, and their way to the report.
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, it } from 'vitest';
import { awaitCopyNumberTasks } from '../../src/core/sdk/copy-number.js';
import { variantKey } from '../../src/core/variants/variant.js';
import { randomAllele } from '../../src/genomics/synthetic/people.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { scratch } from '../support/files.js';
import { bytesOf, pdfPages, wordReport } from '../support/reports.js';
import { analyse, attach, link, testServer } from '../support/server.js';
import { include, openPoints, signWithReasons } from '../support/signing.js';
import { TumourPanel } from '../support/tumour-panel.js';

let server, owner, api, panelId, tumour, normals, artefact, gap, hotspot;

const list = async (filter: string) => (await api.variants.list({ sample_id: tumour.id, filter })).results;
const rowOf = async (allele) => (await list('kind = small')).find(({ id }) => id === variantKey(allele));
const summary = async () => (await api.samples.get({ id: tumour.id })).result.copy_number.tumour;
async function settle() {
  for await (const task of awaitCopyNumberTasks(owner, [tumour.id])) expect(task.error).toBeNull();
}

beforeAll(async () => {
  server = await testServer();
  ({ owner } = server);
  ({ api } = owner);
  const panel = new TumourPanel(new Random(3), scratch(), { genes: 5, exons: 2, repeats: 6 });
  const { fasta, genes, gnomad, bed } = panel.files;
  const sources = [
    { kind: 'genes', path: genes },
    { kind: 'gnomad_genomes', path: gnomad },
  ];
  await addReference(server.home, 'synthetic', { fasta, sources });
  const settings = { mutation_types: ['germ', 'somat'], msi_min_sites: 5, image_id: 'fast' };
  panelId = (
    await api.panels.create({ name: 'Onco', slug: 'onco', BEDFile: await attach(owner, bed), ...settings })
  ).id;
  const project = await api.projects.create({
    name: 'Onco',
    panel: panelId,
    reference: { reference: 'synthetic' },
  });

  const changes = panel.changes(8).filter(({ chrom }) => chrom !== 'chr1' && chrom !== 'chr5');
  [artefact, hotspot] = changes.filter(({ ref, alt }) => ref.length === alt.length);
  gap = randomAllele(panel.random, panel.genome, 'chr5', panel.coding.at(-1).start + 50, true);
  const artefacts = [artefact, gap].map((allele) => ({ ...allele, fraction: 0.05 }));
  async function add(name: string, specimen: object, fields = {}) {
    const reads = panel.sequence(name, { patient: panel.patient(), depth: 200, artefacts, ...specimen });
    const file_ids = await Promise.all(Object.values(reads).map((path) => link(server, path)));
    return analyse(owner, await api.samples.create({ project_id: project.id, name, file_ids, ...fields }));
  }
  const specimen = {
    purity: 0.4,
    mutations: [{ ...hotspot, fraction: 0.5 }],
    copies: { GENE1: 8 },
    unstableShare: 1,
  };
  tumour = await add('T', { ...specimen, depth: 300 }, { type_vc: 'somat' });
  expect(await rowOf(artefact)).toMatchObject({ filter: 'PASS', background_ab: null });
  normals = await Promise.all(['A', 'B', 'C'].map((name) => add(name, {})));
  await settle();
}, 120_000);

it('filters the artefacts once there are normals, in the table and in the VCF, and keeps the mutation', async () => {
  for (const allele of [artefact, gap]) {
    const row = await rowOf(allele);
    expect(row).toMatchObject({ filter: 'background', background_samples: '3/3' });
    expect(row.background_ab).toBeCloseTo(0.05, 1);
  }
  expect(await rowOf(hotspot)).toMatchObject({ filter: 'PASS' });
  const vcf = gunzipSync(
    await bytesOf(api.analyses.file({ id: tumour.id, name: 'variants.vcf.gz' })),
  ).toString();
  expect(vcf).toContain('##FILTER=<ID=background,');
  expect(vcf).toMatch(
    new RegExp(`^${artefact.chrom}\t${artefact.pos}\t.*\tbackground\t.*VARYA_background_ab=`, 'm'),
  );
});

it('passes the amplification only once the purity is stated', async () => {
  expect(await list('biomarker = amplification')).toMatchObject([
    { gene: 'GENE1', filter: 'uncertain_purity' },
  ]);
  expect(await openPoints(owner, tumour.id, 'negative')).toContain('biomarker:gene_copies');
  await expect(api.samples.update({ id: tumour.id, tumour_purity: 0.4 })).rejects.toThrow('in percent');
  await api.samples.update({ id: tumour.id, tumour_purity: 40 });
  await settle();
  const [found] = await list('biomarker = amplification');
  expect(found).toMatchObject({ gene: 'GENE1', filter: 'PASS', purity: 40, purity_source: 'stated' });
  expect(Math.abs(found.copy_number - 8)).toBeLessThanOrEqual(1);
});

it('keeps all of it through a reannotation', async () => {
  const before = await list('has biomarker or filter = background');
  await api.annotation.reannotateSample({ id: tumour.id, force: true });
  await settle();
  expect(await list('has biomarker or filter = background')).toEqual(before);
});

it('stops a negative report at what is positive or not assessed, and prints both', async () => {
  const { id } = tumour;
  expect(await list('kind in (tmb, msi)')).toMatchObject([
    { biomarker: 'not_assessed', biomarker_notes: 'small_panel', tmb: null },
    { biomarker: 'msi_high' },
  ]);
  const [amplification] = await list('biomarker = amplification');
  expect(await openPoints(owner, id, 'negative')).toEqual(
    expect.arrayContaining(['biomarker:tmb', 'variant:msi:sample', `variant:${amplification.id}`]),
  );
  await include(owner, id, 'msi:sample');
  expect(await openPoints(owner, id, 'negative')).toContain('status');
  await signWithReasons(owner, id, 'positive');
  const pdf = (await pdfPages(await bytesOf(api.reports.download({ id })))).join(' ');
  for (const text of [pdf, await wordReport(owner, id)]) {
    expect(text).toContain('high instability (MSI-H)');
    expect(text).toContain('(TMB) was not assessed: the panel is too small');
    expect(text).toMatch(/GENE1 AMP chr1:\S+ \S+ was reviewed and set aside/);
  }
  await api.reports.reopen({ id, reason: 'To go on' });
});

it("follows the panel's thresholds with no new analysis", async () => {
  await api.panels.edit({ id: panelId, biomarkers: ['gene_copies'], amplification_min_copies: 12 });
  await settle();
  expect(await list('has biomarker')).toEqual([]);
  expect(await openPoints(owner, tumour.id, 'negative')).not.toContain('biomarker:tmb');
});

it("learns nothing from the patient's own sample, from another organisation's or from a deleted one", async () => {
  const expectNormals = async (count: number) => {
    await settle();
    expect((await summary()).background_normals).toBe(count);
    expect((await rowOf(artefact)).filter).toBe(count === 3 ? 'background' : 'PASS');
  };
  const [{ id }] = normals;
  await api.samples.update({ id: tumour.id, patient_id: 'P1' });
  await api.samples.update({ id, patient_id: 'P1' });
  await expectNormals(2);
  await api.samples.update({ id, patient_id: 'P2' });
  await expectNormals(3);

  const { db } = server.services;
  const stranger = await server.user();
  const elsewhere = await stranger.api.projects.create({
    name: 'Elsewhere',
    reference: { reference: 'synthetic' },
  });
  const moveTo = (project_id: number) =>
    db.updateTable('samples').set({ project_id }).where('id', '=', id).execute();
  await moveTo(elsewhere.id);
  await expectNormals(2);
  await moveTo(tumour.project_id);
  await expectNormals(3);

  await api.trash.deleteSample({ id });
  await expectNormals(2);
});
