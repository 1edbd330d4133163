import { beforeAll, describe, expect, it } from 'vitest';
import { tabbed } from '../support/annotation.js';
import { callsVcf, clinvarVcf, keyOf, passing, registerClinic, variantsOf } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { analyse, attach, testServer, upload } from '../support/server.js';

const PEOPLE = 'patient sister brother grandmother';
/** The sister and the grandmother are affected. ALPHA, on 1, is dominant, and BETA recessive. */
const CALLS = {
  '1:20:T': 'het het ref het',
  '1:22:G': 'het ref ref het',
  '1:25:C': 'het het het het',
  '1:28:A': 'het merged ref het',
  '2:20:T': 'hom hom het hom',
  '2:22:G': 'hom ref hom het',
  '2:25:C': 'hom het ref het',
  '2:28:A': 'hom hom hom hom',
  '2:70:A': 'het het het het',
  '2:72:T': 'het het ref ref',
  '2:75:C': 'het het het ref',
  '2:77:G': 'het ref ref het',
};
const PED = [
  'F patient dad mum 1 2',
  'F sister dad mum 2 2',
  'F brother dad mum 1 1',
  'F mum 0 grandmother 2 0',
  'F grandmother 0 0 2 2',
  'F uncle 0 grandmother 1 1',
].join('\n');

let user, project, patient, warnings;
const importPed = async (text) =>
  user.api.families.importPed({
    id: project.id,
    file: await attach(user, scratchFile('family.ped', text), 'table'),
  });

beforeAll(async () => {
  const server = await testServer();
  user = await server.user();
  const hpo = tabbed('ncbi_gene_id gene_symbol hpo_id', '11 ALPHA HP:0000006', '22 BETA HP:0000007');
  await registerClinic(server, { hpo, clinvar: clinvarVcf({ '2:70:A': 'Pathogenic' }) });
  project = await user.api.projects.create({ name: 'Family' });
  const file_id = await upload(user, callsVcf(CALLS, PEOPLE), 'import');
  const samples = [];
  for (const name of PEOPLE.split(' '))
    samples.push(
      await user.api.samples.create({ project_id: project.id, name, imported: { file_id, column: name } }),
    );
  [patient] = await Promise.all(samples.map((sample) => analyse(user, sample)));
  ({ warnings } = await importPed(PED));
});

describe('a family whose parents were not sequenced', () => {
  it('is linked through them, and has its genotypes at a variant', async () => {
    expect(warnings.join()).toMatch(/"dad" links.*"mum" links.*no sample "uncle"/);
    const { relatives } = await user.api.families.get({ id: patient.id, variant_id: keyOf('1:22:G') });
    expect(relatives.map(({ name, role, genotype }) => `${name} ${role} ${genotype}`)).toEqual([
      'dad father null',
      'mum mother null',
      'sister sibling ref',
      'brother sibling ref',
      'grandmother grandparent het',
    ]);
  });

  it("does not take another family's parent of the same name", async () => {
    const { id } = await user.api.samples.create({ project_id: project.id, name: 'stranger' });
    expect((await importPed('G stranger dad 0 1 2')).warnings.join()).toContain('another family');
    expect((await user.api.samples.get({ id })).father_id).toBeNull();
  });

  it.each([
    ['is autosomal_recessive', '2:20:T'],
    ['is autosomal_dominant and chrom = 1', '1:20:T 1:25:C 1:28:A'],
    ['family_flags = affected_lacks and chrom = 1', '1:22:G'],
    ['family_flags = unaffected_homozygote', '2:22:G 2:28:A'],
    ['is compound_het and chrom = 2 and pos in (70, 72)', '2:70:A 2:72:T'],
    // The unaffected brother has both; the affected sister lacks one; the affected grandmother has neither.
    ['is compound_het and chrom = 2 and pos in (70, 75)', ''],
    ['is compound_het and chrom = 2 and pos in (70, 77)', ''],
    ['is compound_het and chrom = 2 and pos in (72, 75)', ''],
    ['is compound_het and chrom = 2', '2:70:A 2:72:T'],
  ])('%s keeps: %s', async (filter, expected) => {
    expect(await passing(user, patient, filter)).toBe(expected);
  });

  it('shows everyone in the table, and counts no unknown genotype', async () => {
    expect((await variantsOf(user, patient))['1:28:A']).toMatchObject({
      relatives: 'sister: no_call&brother: ref&grandmother: het',
      affected_carriers: '1/1',
      unaffected_carriers: '0/1',
    });
  });

  it.each([
    ['1:20:T', 'met moderate', 'not_met', 'sister, grandmother'],
    ['1:22:G', 'not_met', 'met strong', 'sister'],
    ['1:28:A', 'met supporting', 'not_met', 'grandmother'],
    ['2:20:T', 'met strong', 'not_met', 'Points: 4.4'],
    ['2:25:C', 'not_met', 'met strong', 'sister'],
    ['2:28:A', 'not_met', 'not_met', 'Unaffected, but'],
    ['2:72:T', 'met moderate', 'not_met', 'Points: 2.4'],
  ])('suggests for %s PP1 %s and BS4 %s', async (name, pp1, bs4, words) => {
    const { acmg } = await user.api.classification.get({ id: patient.id, variant_id: keyOf(name) });
    const lines = ['PP1', 'BS4'].map((code) => acmg.criteria.find((line) => line.code === code).suggested);
    expect(lines.map(({ state, strength }) => (state === 'met' ? `met ${strength}` : state))).toEqual([
      pp1,
      bs4,
    ]);
    expect(lines[0].evidence).toContain(words);
  });
});

it('the rank goes by the genotypes of the family', async () => {
  const rows = await variantsOf(user, patient, { ordering: ['-rank_score'] });
  const modes = ['1:20:T', '1:22:G', '2:20:T', '2:22:G', '2:25:C', '2:28:A', '2:77:G'].map((name) =>
    rows[name].rank_reasons.split('&').at(-1),
  );
  expect(modes).toEqual([
    'mode_fits',
    'not_segregating',
    'mode_fits',
    ...Array(3).fill('not_segregating'),
    'carrier_only',
  ]);
});
