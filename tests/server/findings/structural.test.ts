// Imported symbolic alleles, from the table to the report.
import { beforeAll, expect, it } from 'vitest';
import { vcf } from '../../support/annotation.js';
import { passing, registerClinic } from '../../support/clinic.js';
import { scratchFile } from '../../support/files.js';
import { wordReport } from '../../support/reports.js';
import { analyse, testServer, upload } from '../../support/server.js';
import { CLASSES, include, openPoints, signWithReasons } from '../../support/signing.js';

const DELETION = 'chr1 12 . C <DEL> 99 PASS END=75 GT:CN 0/1:1';
const MOVED = 'chr1 13 . A <DEL> 99 PASS END=75 GT:CN 0/1:1';
const SNV = 'chr2 20 . C T 99 PASS . GT 0/1';

let expert;
let projects = 0;

beforeAll(async () => {
  const server = await testServer();
  expert = await server.user('expert');
  await registerClinic(server, {}, `>chrX\n${'A'.repeat(200)}\n`);
});

const newProject = () => expert.api.projects.create({ name: `Events ${++projects}` });
const imported = async (records) => ({
  file_id: await upload(expert, scratchFile('events.vcf', vcf(records, { samples: 'S' })), 'import'),
});
const sampleOf = async (project, name, records) =>
  analyse(
    expert,
    await expert.api.samples.create({ project_id: project.id, name, imported: await imported(records) }),
  );
const reanalyse = async ({ id }, records) =>
  analyse(expert, await expert.api.samples.update({ id, imported: await imported(records) }));
const rowsOf = async ({ id }) => (await expert.api.variants.list({ sample_id: id })).results;

it('filters by kind, and prints an event as what it is', async () => {
  const sample = await sampleOf(await newProject(), 'case', [DELETION, SNV]);
  expect(await passing(expert, sample, 'kind = structural and copy_number < 2')).toBe('1:12:<DEL>');
  expect(await passing(expert, sample, 'kind = small')).toBe('2:20:T');
  await include(expert, sample.id, '1-12-C-<DEL>-75', CLASSES.pathogenic);
  await signWithReasons(expert, sample.id, 'positive');
  const text = await wordReport(expert, sample.id);
  expect(text).toContain('Deletion, part of exon 1, part of exon 2');
  expect(text).toContain('63 bp, copy number 1');
  expect(text).toContain('chr1:13-75 &lt;DEL&gt;');
  expect(text).toContain('Structural variants are those of the imported file');
  expect(text).not.toContain('structural variants and repeat expansions were not assessed');
});

it('says that structural variants were not assessed where the result has none', async () => {
  const sample = await sampleOf(await newProject(), 'case', [SNV]);
  expect(await wordReport(expert, sample.id)).toContain(
    'structural variants and repeat expansions were not assessed',
  );
});

it("does not give a woman's loss the class of a man's gain", async () => {
  const project = await newProject();
  const [gain, loss] = await Promise.all(
    [2, 1].map((copies) =>
      sampleOf(project, `CN ${copies}`, [`chrX 10 . A <CNV> 99 PASS END=150 GT:CN ./.:${copies}`]),
    ),
  );
  const [{ id: variant_id }] = await rowsOf(gain);
  await expert.api.classification.classify({ id: gain.id, variant_id, pathogen_class: CLASSES.benign });
  expect(await rowsOf(gain)).toMatchObject([{ xMD: CLASSES.benign }]);
  expect(await rowsOf(loss)).toMatchObject([{ alt: '<CNV>', copy_number: 1, xMD: null }]);
});

it('keeps all that was decided when a breakpoint moves by a base', async () => {
  const sample = await sampleOf(await newProject(), 'case', [DELETION]);
  const variant = { id: sample.id, variant_id: '1-12-C-<DEL>-75' };
  await expert.api.classification.decide({ ...variant, criteria: [{ code: 'PVS1', state: 'met' }] });
  await include(expert, sample.id, variant.variant_id, CLASSES.pathogenic);
  await expert.api.variants.decide({ ...variant, comment: 'Both exons' });
  await expert.api.reports.remark({ ...variant, confirmation: 'confirmed', confirmation_method: 'MLPA' });

  await reanalyse(sample, [MOVED]);
  const variant_id = '1-13-A-<DEL>-75';
  expect(await rowsOf(sample)).toMatchObject([{ id: variant_id, in_report: true, xMD: CLASSES.pathogenic }]);
  expect(await expert.api.reports.review({ id: sample.id })).toMatchObject({
    included: [{ variant_id, pathogen_class: CLASSES.pathogenic, criteria: 'PVS1', comment: 'Both exons' }],
    variants: [{ variant_id, confirmation_method: 'MLPA' }],
  });
});

it('keeps the reason for leaving a moved event out', async () => {
  const sample = await sampleOf(await newProject(), 'case', [DELETION]);
  const variant = { id: sample.id, variant_id: '1-12-C-<DEL>-75' };
  await expert.api.classification.classify({ ...variant, pathogen_class: CLASSES.pathogenic });
  await expert.api.variants.decide({ ...variant, in_report: false, comment: 'An artefact of the probe' });
  await reanalyse(sample, [MOVED]);
  const { points } = await expert.api.reports.check({ id: sample.id });
  expect(points.find(({ kind }) => kind === 'variant')).toMatchObject({
    id: 'variant:1-13-A-<DEL>-75',
    answer: { reason: 'An artefact of the probe' },
  });
});

it("alerts a signed case when another patient's call of the same event is found pathogenic", async () => {
  const project = await newProject();
  const [signed, later] = await Promise.all([
    sampleOf(project, 'signed', [DELETION]),
    sampleOf(project, 'later', [MOVED]),
  ]);
  await signWithReasons(expert, signed.id, 'negative');
  const moved = { id: later.id, variant_id: '1-13-A-<DEL>-75' };
  await expert.api.classification.classify({ ...moved, pathogen_class: CLASSES.pathogenic });
  const variant_id = '1-12-C-<DEL>-75';
  expect((await expert.api.alerts.list({ project_id: project.id })).results).toMatchObject([
    { kind: 'became_pathogenic', variant_id, sample: { id: signed.id } },
  ]);
  expect(await rowsOf(signed)).toMatchObject([
    { xMD: CLASSES.pathogenic, warnings: 'class_of_other_allele' },
  ]);
});

it('carries nothing from a deletion inside an intron to one that reaches the exon', async () => {
  const project = await newProject();
  const ending = (end) => [`chr1 40 . C <DEL> 99 PASS END=${end} GT 0/1`];
  const sample = await sampleOf(project, 'case', ending(63));
  const variant = { id: sample.id, variant_id: '1-40-C-<DEL>-63' };
  await expert.api.classification.classify({ ...variant, pathogen_class: CLASSES.benign });
  await expert.api.variants.decide({ ...variant, in_report: false, comment: 'Intronic' });
  await reanalyse(sample, ending(65));
  expect(await rowsOf(sample)).toMatchObject([{ impact: 'HIGH', xMD: null, comment: null }]);
});

it('moves no decision to another event, nor two to one', async () => {
  const other = 'chr1 14 . C <DEL> 99 PASS END=75 GT 0/1';
  const sample = await sampleOf(await newProject(), 'case', [DELETION, other]);
  const keys = ['1-12-C-<DEL>-75', '1-14-C-<DEL>-75'];
  for (const key of keys) await include(expert, sample.id, key);
  await reanalyse(sample, [MOVED, DELETION.replace('<DEL>', '<DUP>').replace(':1', ':3')]);
  expect(await rowsOf(sample)).toMatchObject([{ in_report: false }, { in_report: false }]);
  expect(await openPoints(expert, sample.id)).toEqual(
    expect.arrayContaining(keys.map((key) => `no_longer_called:${key}`)),
  );
});
