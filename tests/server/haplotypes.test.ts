// Variants whose meaning rests on a neighbour, through the server: filters, the worksheet, relatives and alerts.
import { writeFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { vcf } from '../support/annotation.js';
import { passing, registerClinic, variantsOf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, testServer, upload } from '../support/server.js';
import { signWithReasons } from '../support/signing.js';

const clinvarOf = (...records) => vcf(records.map((record) => `chr${record};CLNREVSTAT=criteria_provided`));
const IN_PART = '1 20 . C T . . CLNSIG=Pathogenic';

let expert, sources, child;

beforeAll(async () => {
  const server = await testServer();
  expert = await server.user('expert');
  sources = await registerClinic(server, { clinvar: clinvarOf(IN_PART) });
  const project = await expert.api.projects.create({ name: 'Neighbours' });
  const records = [
    'chr1 20 . CT TC 99 PASS . GT:AD:GQ 0/1:20,20:99 0/0:30,0:0',
    'chr1 28 . G T 99 PASS . GT:AD:GQ 0/1:20,20:99 0/1:28,2:4',
    'chr1 30 . C A 99 PASS . GT:AD:GQ 1/1:0,40:99 0/1:20,20:99',
    'chr1 70 . GC AA 99 PASS . GT:AD:GQ 0/1:20,20:99 0/0:30,0:90',
    'chr2 15 . C <DEL> 99 PASS END=25 GT:AD 0/1:20,20 0/1:20,20',
    'chr2 20 . C T 99 PASS . GT:AD 1/1:0,20 0/0:20,0',
    'chr2 32 . A G 99 PASS . GT:AD 1/1:0,40 0/1:20,20',
  ];
  const file_id = await upload(
    expert,
    scratchFile('duo.vcf', vcf(records, { samples: 'child father' })),
    'import',
  );
  const sampleOf = async (name) =>
    analyse(
      expert,
      await expert.api.samples.create({ project_id: project.id, name, imported: { file_id, column: name } }),
    );
  const [father, own] = await Promise.all(['father', 'child'].map(sampleOf));
  child = await expert.api.samples.update({ id: own.id, father_id: father.id });
});

it("takes neither a father's 0/0 nor his 0/1 at its word when the caller was unsure", async () => {
  expect(await variantsOf(expert, child)).toMatchObject({
    '1:20:TC': { father: 'no_call' },
    '1:28:T': { father: 'unclear', father_reads: '2/30' },
    '1:30:A': { father: 'het' },
    '1:70:AA': { father: 'ref' },
  });
});

it('pairs a deletion with the seemingly homozygous variant inside it', async () => {
  expect(await passing(expert, child, 'chrom = 2 and compound_het = in_trans')).toBe('2:15:<DEL> 2:20:T');
  expect(await passing(expert, child, 'chrom = 2 and pos != 20 and is compound_het')).toBe('');
});

it('does not rule out PVS1 for a stop that two changes make', async () => {
  const stateOf = async (variant_id) => {
    const { acmg } = await expert.api.classification.get({ id: child.id, variant_id });
    return acmg.criteria.find(({ code }) => code === 'PVS1').suggested.state;
  };
  expect([await stateOf('1-28-G-T'), await stateOf('1-30-C-A')]).toEqual(['not_assessed', 'not_met']);
});

it('alerts to a part or a joint allele that becomes pathogenic, and not to one that stays so', async () => {
  const alerts = async () =>
    (await expert.api.alerts.list()).results.map(({ kind, variant_id }) => `${kind} ${variant_id}`).sort();
  expect(await passing(expert, child, 'is known_pathogenic')).toBe('1:20:TC');
  await signWithReasons(expert, child.id, 'negative');
  writeFileSync(
    sources.clinvar,
    clinvarOf(IN_PART, '1 28 . GAC TAA . . CLNSIG=Pathogenic', '1 71 . C A . . CLNSIG=Pathogenic'),
  );
  expect(await alerts()).toEqual(['became_pathogenic 1-28-G-T', 'became_pathogenic 1-70-GC-AA']);
  writeFileSync(sources.clinvar, clinvarOf('1 20 . C T . . CLNSIG=Benign'));
  expect(await alerts()).toEqual(['no_longer_pathogenic 1-20-CT-TC']);
});

it("finds the laboratory's own pathogenic variant inside a longer allele, and not its benign one", async () => {
  const { api } = expert;
  const database = await api.mutationDatabases.create({ name: 'Ours' });
  await api.projects.update({ id: child.project_id, categories: [database.id] });
  await api.mutations.add({ id: database.id, variant: '1-71-C-A', pathogen_class: 'CLASS5_PATHOGENIC' });
  await api.mutations.add({ id: database.id, variant: '1-21-T-C', pathogen_class: 'CLASS1_BENIGN' });
  expect(await variantsOf(expert, child)).toMatchObject({
    '1:70:AA': { xMD: 'CLASS5_PATHOGENIC', warnings: expect.stringContaining('class_of_other_allele') },
    '1:20:TC': { xMD: null },
  });
  expect((await api.alerts.list()).results).toContainEqual(
    expect.objectContaining({ source: 'databases', kind: 'became_pathogenic', variant_id: '1-70-GC-AA' }),
  );
  expect((await api.reports.check({ id: child.id })).points).toContainEqual(
    expect.objectContaining({ id: 'variant:1-70-GC-AA', is_open: true }),
  );
  await api.classification.classify({ id: child.id, variant_id: '1-70-GC-AA', pathogen_class: 'CLASS3_VUS' });
  expect((await variantsOf(expert, child))['1:70:AA']).toMatchObject({ xMD: 'CLASS3_VUS', warnings: null });
});
