// A large event in review: kept by the filters, counted among the laboratory's, scored and printed.
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { createElement } from 'react';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { BUILT_IN_PRESETS } from '../../../src/core/filter/presets.js';
import { parseEventName } from '../../../src/core/findings/event-name.js';
import { App } from '../../../src/tui/App.js';
import { UploadQueue } from '../../../src/tui/upload-queue.js';
import { GFF, tabbed, vcf } from '../../support/annotation.js';
import { varya } from '../../support/cli.js';
import { clinvarVcf, passing, registerClinic, sitesVcf } from '../../support/clinic.js';
import { scratch, scratchFile } from '../../support/files.js';
import { dosageOfGenes, EVENT_FASTA, EVENT_GFF } from '../../support/large-events.js';
import { wordReport } from '../../support/reports.js';
import { analyse, testServer, upload } from '../../support/server.js';
import { CLASSES, include, signWithReasons } from '../../support/signing.js';

const event = (type, pos, end) =>
  `chr3 ${pos} . N <${type}> 99 PASS END=${end} GT:CN 0/1:${type === 'DEL' ? 1 : 3}`;

let server, expert, project, sample, other, rows;

beforeAll(async () => {
  server = await testServer();
  expert = await server.user('expert');
  const sources = {
    genes: GFF + EVENT_GFF,
    dosage: dosageOfGenes('LONG 31 3 0'),
    clinvar: clinvarVcf({ '1:20:T': 'Benign' }),
    gnomad_genomes: sitesVcf({ '1:20:T': 'AF=0.5' }),
    gnomad_sv: vcf(['chr3 7500 . N <DUP> . PASS END=8500;SVTYPE=DUP;AF=0.2']),
    revel: tabbed('chr grch38_pos ref alt REVEL', '3 5 A T 0.1'),
  };
  await registerClinic(server, sources, EVENT_FASTA);
  project = await expert.api.projects.create({ name: 'Events' });
  const sampleOf = async (name, records) => {
    const file_id = await upload(expert, scratchFile('events.vcf', vcf(records, { samples: 'S' })), 'import');
    return analyse(
      expert,
      await expert.api.samples.create({ project_id: project.id, name, imported: { file_id } }),
    );
  };
  sample = await sampleOf('case', [
    event('DEL', 1500, 3500),
    event('DEL', 4500, 9500),
    event('DUP', 7500, 8500),
  ]);
  other = await sampleOf('other', [event('DEL', 1800, 3300), event('DUP', 4500, 9500)]);
  rows = (await expert.api.variants.list({ sample_id: sample.id, calc_project_freq: true })).results;
});

it.each(['rare', 'loss_of_function', 'dominant', 'somatic'])(
  'the preset %s keeps the rare events, and drops the common one',
  async (slug) => {
    const { filter } = BUILT_IN_PRESETS.find((preset) => preset.slug === slug);
    expect(await passing(expert, sample, filter)).toBe('3:1500:<DEL> 3:4500:<DEL>');
  },
);

it('an event is kept by any of its genes, and by a limit on a score that it cannot have', async () => {
  await expert.api.geneLists.create({ name: 'Long', genes: ['LONG'] });
  expect(await passing(expert, sample, 'gene in @Long')).toBe('3:1500:<DEL> 3:4500:<DEL>');
  expect(await passing(expert, sample, 'revel > 0.5 and alt = "<DUP>"')).toBe('3:7500:<DUP>');
});

it("a filter names ClinVar's large variants as what is missing, and not ClinVar", async () => {
  const { warnings } = await expert.api.variants.list({ sample_id: sample.id, filter: 'is clinvar' });
  expect(warnings).toEqual([expect.stringContaining('clinvar_sv is not loaded')]);
});

it("other patients' events of the same type count where they overlap it", async () => {
  expect(rows.map(({ project_freq }) => project_freq)).toEqual([1, 0.5, 0.5]);
  const othersOf = async ({ id }) =>
    (await expert.api.search.otherSamples({ id: sample.id, variant_id: id })).results.map(
      ({ variant }) => variant.pos,
    );
  expect(await Promise.all(rows.map(othersOf))).toEqual([[1800], [], []]);
  const { results } = await expert.api.search.variants({ query: 'chr3:1501-3500 <DEL>' });
  expect(results.map((carrier) => carrier.sample.id)).toEqual([sample.id, other.id]);
});

it.each([
  ['LONG ex2-3, BACK chr3:1501-3500 <DEL>', { contig: '3', from: 1501, to: 3500, alt: '<DEL>' }],
  ['chr3:1501-3500 DUP', { contig: '3', from: 1501, to: 3500, alt: '<DUP>' }],
  ['3-1500-N-<DEL>', { contig: '3', from: 1500, alt: '<DEL>' }],
  ['chr3:40 A[chr2:500[', { contig: '3', from: 40, alt: 'A[chr2:500[' }],
  ['chr3:40 A>T', undefined],
])('%s is read as %o', (name, expected) => {
  expect(parseEventName(name)).toEqual(expected);
});

it('the command line takes the printed name, and points', async () => {
  const env = { VARYA_SERVER: server.url, VARYA_TOKEN: expert.token };
  const args = ['variants', 'classify', 'other', 'LONG ex2-3 chr3:1801-3300 <DEL>', '--points', '5h=0.3'];
  const { stdout, stderr } = await varya(args, { home: scratch(), env });
  expect(stdout).toMatch(/2E\t0.9\t.*PVS1[^]*5H\t0.3/);
  expect(stderr).toContain('Suggested: Pathogenic (points: +1.20)');
});

it('the terminal UI tells what an event takes, and takes points', async () => {
  const host = { client: expert, preferences: {}, remember: () => {} };
  const app = render(createElement(App, { host, uploads: new UploadQueue(undefined) }));
  onTestFinished(app.unmount);
  async function step(keys, shown) {
    app.stdin.write(keys);
    await expect.poll(() => stripVTControlCharacters(app.lastFrame()), { timeout: 20_000 }).toMatch(shown);
  }
  await step('', /› Events/);
  await step('\r', /› case/);
  await step('\r', /LONG +DEL 2 kb +deletion, exons 2-3[^]*BACK, LONG +DEL 5 kb/);
  await step('\r', /Length, bp +2,000\s+Copy number +1/);
  await step('W', /points: \+0.90[^]*› 1A/);
  await step('\r', /As suggested[^]*› 0/);
  await step('\r', /Evidence/);
  await step('\r', /Saved/);
  const { cnv } = await expert.api.classification.get({ id: sample.id, variant_id: rows[0].id });
  expect(cnv.criteria[0]).toMatchObject({ code: '1A', decided: { score: 0 } });
});

it("a loss is scored by points, a reviewer's own among them, which the report prints", async () => {
  const variant = { id: sample.id, variant_id: rows[0].id };
  const decide = (...criteria) => expert.api.classification.decide({ ...variant, criteria });
  expect(await expert.api.classification.get(variant)).toMatchObject({
    acmg: null,
    cnv: { direction: 'loss', points: 0.9, suggested_class: 'CLASS4_LIKELYPATHOGINIC' },
  });
  for (const refused of [
    { code: '2E', score: 1 },
    { code: '2I', score: 0.45 },
    { code: '2E', state: 'met' },
  ])
    await expect(decide(refused)).rejects.toMatchObject({ status: 400 });
  expect(
    await decide({ code: '2E', score: 0.9 }, { code: '5G', score: 0.1 }, { code: 'PM3', state: 'met' }),
  ).toMatchObject({
    acmg: { criteria: [{ code: 'PM3' }] },
    cnv: { points: 1, suggested_class: CLASSES.pathogenic },
  });

  await include(expert, sample.id, variant.variant_id, CLASSES.pathogenic);
  await signWithReasons(expert, sample.id, 'positive');
  const text = await wordReport(expert, sample.id);
  expect(text).toContain('Deletion, exons 2-3, out of frame');
  expect(text).toContain('2E (+0.90), 5G (+0.10), PM3');
  expect(text).toMatch(/NM_31\.1:c\.60\+40\d_250\+41\ddel/);
});
