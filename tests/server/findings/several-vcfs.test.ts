// One sample from the files of three callers: small variants, copy number and repeats.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { listImports, planImports } from '../../../src/cli/batch/imports.js';
import { BUILT_IN_PRESETS } from '../../../src/core/filter/presets.js';
import { addReference } from '../../../src/pipeline/references/add.js';
import { GFF, tabbed, vcf } from '../../support/annotation.js';
import { callsVcf, passing, registerClinic, sitesVcf } from '../../support/clinic.js';
import { scratch, scratchFile } from '../../support/files.js';
import { EVENT_FASTA, EVENT_GFF } from '../../support/large-events.js';
import { wordReport } from '../../support/reports.js';
import { analyse, testServer, upload } from '../../support/server.js';
import { CLASSES, include, openPoints } from '../../support/signing.js';

const repeat = (pos, units) =>
  `chr3 ${pos} . N <STR${units}> . PASS END=${pos + 30};REF=10;RU=CAG;REPID=R${pos} GT 0/1`;
const small = (name) => readFileSync(callsVcf({ '1:22:T': 'het' }, name), 'utf8');
const copies = (name) => vcf(['chr3 4500 . N <DEL> 99 PASS END=9500 GT:CN 0/1:1'], { samples: name });
const repeats = (name) => vcf([repeat(1600, 44), repeat(2600, 12)], { samples: name });

let sources, server, expert, project, ids, sample;

beforeAll(async () => {
  server = await testServer();
  expert = await server.user('expert');
  sources = {
    genes: GFF + EVENT_GFF,
    clinvar: vcf(['chr3 5 1 N T . . CLNSIG=Benign'], { header: ['##source=ClinVar'] }),
    gnomad_genomes: sitesVcf({ '1:20:T': 'AF=0.5' }),
    repeats: tabbed(
      'gene chrom start end reference_motif benign_min benign_max pathogenic_min inheritance disease',
      'LONG chr3 1600 1630 CAG 6 26 36 AD An~ataxia',
      'LONG chr3 2600 2630 CAG 6 26 36 AD Another',
    ),
  };
  await registerClinic(server, sources, EVENT_FASTA);
  project = await expert.api.projects.create({ name: 'Genomes' });
  ids = [];
  for (const text of [small('S'), copies('SAMPLE'), repeats('S')])
    ids.push(await upload(expert, scratchFile('calls.vcf', text), 'import'));
  const imported = { file_id: ids[0], further: ids.slice(1) };
  sample = await analyse(
    expert,
    await expert.api.samples.create({ project_id: project.id, name: 'case', imported }),
  );
});

it('has the findings of every file, and uses every file', async () => {
  const { results } = await expert.api.variants.list({ sample_id: sample.id });
  expect(results.map(({ kind, repeat_verdict }) => repeat_verdict ?? kind)).toEqual([
    'small',
    'pathogenic',
    'normal',
    'structural',
  ]);
  expect(sample.file_ids).toEqual(ids);
  const files = await expert.api.files.list({ ids });
  expect(files.results.map(({ samples }) => samples.map(({ name }) => name))).toEqual(
    ids.map(() => ['case']),
  );
});

it.each(['rare', 'pathogenic', 'significant', 'dominant'])(
  'the preset %s keeps the expansion alone of the repeats',
  async (slug) => {
    const { filter } = BUILT_IN_PRESETS.find((preset) => preset.slug === slug);
    expect(await passing(expert, sample, `(${filter}) and kind = repeat`)).toBe('3:1600:<STR:10:44>');
  },
);

it('is not signed as negative over the expansion, and prints it with its limits', async () => {
  const key = '3-1600-N-<STR:10:44>-1630';
  expect(await openPoints(expert, sample.id, 'negative')).toContain(`variant:${key}`);
  await include(expert, sample.id, key, CLASSES.pathogenic);
  const text = await wordReport(expert, sample.id);
  for (const words of ['CAG[10]/CAG[44]', 'An ataxia', 'pathogenic ≥36', 'no others: R1600, R2600'])
    expect(text).toContain(words);
});

it('asks about a file with another name in it, and about an expansion that has no thresholds', async () => {
  const text = vcf([repeat(4100, 400)], { samples: 'S12' });
  const imported = {
    file_id: ids[0],
    further: [await upload(expert, scratchFile('other.vcf', text), 'import')],
  };
  const mixed = await analyse(
    expert,
    await expert.api.samples.create({ project_id: project.id, name: 'mixed', imported }),
  );
  expect(await openPoints(expert, mixed.id, 'negative')).toEqual(
    expect.arrayContaining(['other_name:1', 'source:repeats']),
  );
  expect((await openPoints(expert, sample.id)).join()).not.toMatch(/other_name|repeats/);
});

it('asks for a new annotation once the thresholds have changed', async () => {
  await addReference(server.home, 'clinic', {
    sources: [{ kind: 'repeats', path: scratchFile('repeats', sources.repeats.replace('36', '12')) }],
  });
  expect(await openPoints(expert, sample.id)).toContain('outdated:repeats');
});

it('is stale once a file is taken away', async () => {
  const edited = await expert.api.samples.update({
    id: sample.id,
    imported: { file_id: ids[0], further: [ids[1]] },
  });
  expect([edited.result.stale, edited.file_ids]).toEqual([true, ids.slice(0, 2)]);
});

it("refuses a further file that has other people's columns only", async () => {
  const joint = vcf(['chr3 4500 . N <DEL> 99 PASS END=9500 GT 0/1 0/0'], { samples: 'A B' });
  const further = [await upload(expert, scratchFile('joint.vcf', joint), 'import')];
  await expect(
    expert.api.samples.create({
      project_id: project.id,
      name: 'other',
      imported: { file_id: ids[0], further },
    }),
  ).rejects.toMatchObject({ status: 400, message: expect.stringContaining('joint.vcf') });
});

it.each([
  [{ 'P1.vcf': small('P1'), 'cnv_P1.vcf': copies('P1'), 'P1.str.vcf': repeats('P1') }, undefined, ['P1: 3']],
  [
    { 'a.vcf': small('SAMPLE'), 'a.cnv.vcf': copies('SAMPLE'), 'b.cnv.vcf': copies('SAMPLE') },
    undefined,
    ['a: 2', 'b.cnv: 1'],
  ],
  [{ 'a.one.vcf': small('S'), 'a.two.vcf': small('S') }, undefined, ['a.one: 1', 'a.two: 1']],
  [{ 'x.vcf': small('A'), 'y.vcf': copies('B') }, 'case', ['case: 2']],
])('a command joins only the files of one person: %#', async (files, name, expected) => {
  const folder = scratch();
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  const items = await planImports(await listImports([folder]), name);
  expect(items.map((item) => `${item.name}: ${1 + (item.imported.further?.length ?? 0)}`)).toEqual(expected);
});
