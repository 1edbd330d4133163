import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { toText, Uploader } from '../../../src/core/index.js';
import { fileSource } from '../../../src/core/node/files.js';
import { waitForTask } from '../../../src/core/sdk/polling.js';
import { scratchFile } from '../../support/files.js';
import { analyse, attach, demo, demoProject, demoSample, link, testServer } from '../../support/server.js';
import { vcfFile } from '../../support/vcf.js';

// One analysis of reads serves all of these features.
let server, api, project, sample, planted;
beforeAll(async () => {
  server = await testServer();
  api = server.owner.api;
  project = await demoProject(server, { panel: { min_depth: 60, gene_list: ['SYNTH1', 'SYNTH2'] } });
  sample = await analyse(server.owner, await demoSample(server, project, 1, { run: 'R7' }));
  planted = (await demo()).samples[1].planted;
});

describe('coverage', () => {
  it('is served by gene, exon and target, filtered, sorted and paged', async () => {
    const { id } = sample;
    expect((await api.coverage.genes({ id })).results).toMatchObject([
      { gene: 'SYNTH1', region: 'CDS', strand: '+' },
      { gene: 'SYNTH2', region: 'CDS', strand: '-' },
    ]);
    const exons = await api.coverage.exons({ id, gene: 'synth2', region: 'mRNA' });
    expect(exons.results.map(({ exon }) => exon)).toEqual([5, 4, 3, 2, 1]);

    const all = await api.coverage.targets({ id });
    const depths = all.results.map(({ mean_dp }) => mean_dp).sort((a, b) => b - a);
    const page = await api.coverage.targets({ id, ordering: '-mean_dp', page: 2, page_size: 5 });
    expect([page.count, page.results.map(({ mean_dp }) => mean_dp)]).toEqual([24, depths.slice(5, 10)]);
    expect((await api.coverage.targets({ id, search: 'nth5' })).count).toBe(4);
    expect((await api.coverage.targets({ id, incomplete: true })).results).toEqual(
      all.results.filter(({ min_dp }) => min_dp < 60),
    );
  });

  it('warns a filter of the genes that were not assessed, and not of those that it shuts out', async () => {
    const warnings = async (filter) => (await api.variants.list({ sample_id: sample.id, filter })).warnings;
    expect(await warnings('gene in (SYNTH1, SYNTH3)')).toEqual([
      expect.stringMatching(/^Not assessed.*: SYNTH3\.$/),
    ]);
    expect(await warnings('gene = SYNTH1 and not gene = SYNTH3')).toEqual([]);
  });

  it("lists the gaps that QC counts, and does not call another gene's absence full coverage", async () => {
    const { id } = sample;
    const { count } = await api.coverage.gaps({ id });
    expect(count).toBeGreaterThan(0);
    expect(count).toBe((await api.analyses.qc({ id })).coverage.gaps);
    await expect(api.coverage.gaps({ id, gene: 'BRCA1' })).rejects.toThrow('BRCA1 is not among the genes');
    await expect((await server.user()).api.coverage.gaps({ id })).rejects.toMatchObject({ status: 404 });
  });
});

describe('an imported VCF', () => {
  it("takes the place of a sample's reads, and has no coverage", async () => {
    const source = await fileSource(vcfFile('Imported', planted));
    const file = await new Uploader(server.owner).upload(source, { purpose: 'import' });
    const created = await demoSample(server, project, 2);
    await expect(
      api.samples.update({ id: created.id, file_ids: created.file_ids, imported: { file_id: file.id } }),
    ).rejects.toThrow('not from both');
    await expect(
      api.samples.update({ id: created.id, imported: { file_id: created.file_ids[0] } }),
    ).rejects.toMatchObject({ status: 400 });

    const imported = await analyse(
      server.owner,
      await api.samples.update({ id: created.id, imported: { file_id: file.id } }),
    );
    expect(imported).toMatchObject({
      read_sets: [],
      file_ids: [file.id],
      variants_count: planted.length,
      qc: { verdict: null },
    });
    expect((await api.files.list({ search: 'Imported' })).results[0].samples).toMatchObject([
      { id: created.id },
    ]);
    await expect(api.coverage.gaps({ id: created.id })).rejects.toThrow('its coverage is unknown');
    expect(await api.samples.update({ id: created.id, file_ids: created.file_ids })).toMatchObject({
      imported: null,
      result: { stale: true },
    });
  });
});

describe('a no-template control', () => {
  it('passes when it is empty, and otherwise flags the samples of its run', async () => {
    const { id } = sample;
    const before = sample.qc.verdict;
    const { readSets } = (await demo()).samples[0];
    const strays = gunzipSync(readFileSync(readSets[0].R1)).toString().split('\n').slice(0, 12);
    const file_ids = [await link(server, scratchFile('NTC_R1.fastq', `${strays.join('\n')}\n`))];
    const control = await api.samples.create({
      project_id: project.id,
      name: 'NTC',
      is_control: true,
      run: 'R7',
      file_ids,
    });
    expect((await analyse(server.owner, control)).qc.verdict).toBe('pass');
    expect(await api.samples.get({ id })).toMatchObject({ run_control: 'pass', qc: { verdict: before } });

    await api.samples.update({ id: control.id, file_ids: [await link(server, readSets[0].R1)] });
    expect((await analyse(server.owner, control)).qc.verdict).toBe('fail');
    expect((await api.samples.get({ id })).run_control).toBe('fail');
    expect((await api.analyses.qc({ id })).checks.at(-1)).toMatchObject({
      name: 'run_control',
      verdict: 'warn',
    });
    const file = await toText((await api.analyses.file({ id, name: 'qc.json' })).body);
    expect(JSON.parse(file)).toEqual(await api.analyses.qc({ id }));
    expect((await api.samples.update({ id, run: 'R8' })).run_control).toBeNull();
  });
});

describe('a validation', () => {
  async function validate(truth, fields) {
    const created = await api.validations.create({
      sample: sample.id,
      truth: await link(server, vcfFile('Truth', truth)),
      ...fields,
    });
    await waitForTask(server.owner, created.task);
    return api.validations.get({ id: created.id });
  }

  it('scores the calls, lists the errors, and is reviewed and shared', async () => {
    const missed = (await demo()).samples[0].planted[0];
    const confident = await attach(server.owner, scratchFile('confident.bed', 'synth1\t0\t36000\n'));
    const done = await validate([missed, ...planted.slice(1)], {
      testing_type: 'germ',
      image_id_germ: 'standard',
      confident,
    });
    expect(done).toMatchObject({
      task: { status: 'done' },
      status: 'open',
      recall: 0.75,
      fn: 1,
      result: { snv: { tp: 2, fp: 1, fn: 1 }, indel: { tp: 1, f_measure: 1 } },
      utility_versions: { varya: expect.any(String), minimap2: expect.any(String) },
    });
    const { id } = done;
    expect((await api.validations.discordant({ id, kind: 'FP' })).results).toMatchObject([
      { pos: planted[0].pos },
    ]);

    const colleague = (await server.user('support')).api.validations;
    await expect(colleague.get({ id })).rejects.toMatchObject({ status: 404 });
    await api.validations.update({ id, public: true });
    expect(await colleague.update({ id, status: 'negative' })).toMatchObject({ status: 'negative' });
    const stale = { id, status: 'positive', was: { status: 'open' } };
    await expect(api.validations.update(stale)).rejects.toThrow('Someone else');
    await expect(colleague.remove({ id })).rejects.toThrow('Only the author');
    await api.validations.remove({ id });
    expect((await colleague.list()).count).toBe(0);
  });

  it("analyses again for another type and profile, and leaves the sample's result alone", async () => {
    const other = await demoProject(server, { panel: { mutation_types: ['germ', 'somat'] } });
    await api.samples.update({ id: sample.id, panel: other.panel.id });
    await expect(validate(planted, { testing_type: 'somat', image_id_germ: 'fast' })).rejects.toThrow(
      'image_id_somat',
    );
    const done = await validate(planted, { testing_type: 'somat', image_id_somat: 'fast' });
    expect(done).toMatchObject({
      recall: 1,
      image_id_somat: 'fast',
      image_id_germ: null,
      utility_versions: { minimap2: expect.any(String) },
    });
    expect((await api.samples.get({ id: sample.id })).result.uuid).toBe(sample.result.uuid);
  });
});
