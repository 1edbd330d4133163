import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { Random } from '../../src/genomics/synthetic/random.js';
import { simulateReads } from '../../src/genomics/synthetic/reads.js';
import { followForgotten } from '../../src/server/results/analyses/follow-up.js';
import { laboratory } from '../pipeline/laboratory.js';
import { registerClinic, sampleWith } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { bytesOf } from '../support/reports.js';
import { analyse, attach, link, startAnalysis, testServer } from '../support/server.js';

const random = new Random(5);
const sequences = { chrX: random.bases(1600), chrY: random.bases(1400), chr1: random.bases(1600) };
const targets = Object.entries(sequences).map(([chrom, { length }]) => ({
  chrom,
  start: 400,
  end: length - 400,
}));
const lab = laboratory(sequences, targets);
const variants = [
  { ...lab.snv('chrX', 600), fraction: 1 },
  { ...lab.snv('chrX', 1000), fraction: 0.5 },
  { ...lab.snv('chrY', 500), fraction: 1 },
  { ...lab.snv('chr1', 800), fraction: 0.5 },
];

let server, api, project, file_ids;
const fresh = {};

async function projectOn(name: string, bed: string, settings = {}) {
  const panel = await api.panels.create({
    name,
    slug: name,
    BEDFile: await attach(server.owner, bed),
    ...settings,
  });
  return api.projects.create({ name, panel: panel.id, reference: { reference: lab.fasta } });
}
const create = (name: string, fields = {}) =>
  api.samples.create({ project_id: project.id, name, file_ids, ...fields });
const analysed = async (name: string, fields = {}) => analyse(server.owner, await create(name, fields));

async function settled({ id }) {
  for (let sample; ; await waitForTask(server.owner, sample.task)) {
    sample = await api.samples.get({ id });
    if (sample.task.finished) return sample;
  }
}

async function withSex(sample, gender: string) {
  await api.samples.update({ id: sample.id, gender });
  return settled(sample);
}

/** All that a result says, without the sample's name. */
async function contentOf({ id, name }) {
  const { qc, result } = await api.samples.get({ id });
  const content = { qc, stale: result.stale };
  for (const file of result.files.filter((each) =>
    /(\.vcf\.gz|\.tsv|qc\.json|fingerprint\.json)$/.test(each),
  )) {
    const bytes = await bytesOf(api.analyses.file({ id, name: file }));
    content[file] = (file.endsWith('.gz') ? gunzipSync(bytes) : bytes)
      .toString()
      .replace(new RegExp(`[\t"]${name}[\n"]`), '');
  }
  return content;
}

const logOf = async ({ id }) => (await api.analyses.log({ id })).text;

/** As a result that was stored without what it takes to change the sex. */
async function forgetXAndY({ result }) {
  const { db } = server.services;
  const { files } = await db
    .selectFrom('analyses')
    .select('files')
    .where('id', '=', result.analysis_id)
    .executeTakeFirst();
  const left = JSON.stringify(JSON.parse(files).filter((name) => !name.startsWith('xy-')));
  await db.updateTable('analyses').set({ files: left }).where('id', '=', result.analysis_id).execute();
}

beforeAll(async () => {
  server = await testServer();
  ({ api } = server.owner);
  // Too little of Y is read to tell the sex, and the rest of it is a gap.
  const design = { targets: [targets[0], targets[2]] };
  const people = [{ variants }];
  const pairs = [
    ...simulateReads({ seed: 1, genome: lab.genome, people, design, depth: 40 }),
    ...simulateReads({
      seed: 2,
      genome: lab.genome,
      people,
      design: { targets: [{ chrom: 'chrY', start: 400, end: 600 }] },
      depth: 7,
    }),
  ];
  file_ids = await Promise.all(Object.values(lab.fastq('person', pairs)).map((path) => link(server, path)));
  project = await projectOn('xy', lab.bed);
  for (const gender of ['male', 'female'])
    fresh[gender] = await contentOf(await analysed(`fresh-${gender}`, { gender }));
});

describe('a result with X and Y', () => {
  it('becomes that of a fresh analysis with each new sex, with no alignment, reads or charge', async () => {
    expect(fresh.male['calls.vcf.gz']).toMatch(/hemi[^]*possible_mosaic/);
    expect(fresh.male['coverage-gaps.tsv']).toContain('chrY');
    expect(fresh.female['coverage-gaps.tsv']).not.toContain('chrY');
    const [his, hers] = [fresh.male, fresh.female].map((content) => JSON.parse(content['qc.json']));
    expect(his.no_covered_nucleotides).toBeGreaterThan(0);
    expect(hers.no_covered_nucleotides).toBe(0);
    expect(hers.mean_dp).toBeGreaterThan(his.mean_dp);

    const sample = await analysed('later');
    const unknown = await contentOf(sample);
    // With a price and no money, whatever is charged for is refused.
    const tariff = await api.tariffs.create({ name: 'Any', max_size: 5, price: 125 });
    const male = await withSex(sample, 'male');
    expect(await contentOf(sample)).toEqual(fresh.male);
    expect(await logOf(sample)).not.toMatch(/minimap2|Calling with/);
    expect((await bytesOf(api.analyses.file({ id: sample.id, name: 'reads.bam' }))).length).toBeGreaterThan(
      1000,
    );
    expect((await api.billing.quote({ sample_ids: [sample.id] })).total).toBe(0);
    expect((await startAnalysis(server.owner, sample)).id).toBe(male.task.id);

    await api.analyses.removeReads({ id: sample.id });
    expect((await withSex(sample, 'female')).result.files).not.toContain('reads.bam');
    expect(await contentOf(sample)).toEqual(fresh.female);
    await withSex(sample, 'unknown');
    expect(await contentOf(sample)).toEqual(unknown);
    await api.tariffs.remove({ id: tariff.id });
  });

  it('follows a sex that is entered while the analysis runs, or by a table of patients', async () => {
    const sample = await create('meanwhile');
    const task = await startAnalysis(server.owner, sample);
    await api.samples.update({ id: sample.id, gender: 'male' });
    expect((await startAnalysis(server.owner, sample)).id).toBe(task.id);
    await settled(sample);
    expect(await contentOf(sample)).toEqual(fresh.male);

    const file = await attach(
      server.owner,
      scratchFile('patients.csv', 'name,gender\nmeanwhile,F\n'),
      'table',
    );
    await api.sampleImport.commit({ file, project_id: project.id });
    await settled(sample);
    expect(await contentOf(sample)).toEqual(fresh.female);

    // As when a server stops between the change and its job.
    await server.services.db
      .updateTable('samples')
      .set({ gender: 'male' })
      .where('id', '=', sample.id)
      .execute();
    expect((await api.samples.get({ id: sample.id })).result.stale).toBe(true);
    await followForgotten(server.services);
    // An analysis that a person asks for is not refused for a job that nobody did.
    const again = await waitForTask(server.owner, await startAnalysis(server.owner, sample, { force: true }));
    expect(again).toMatchObject({ kind: 'analysis', status: 'done' });
    expect((await settled(sample)).result.stale).toBe(false);
  });

  it("moves a tumour's calls at a hotspot on Y to the filtered ones", async () => {
    const hotspots_BEDFile = await attach(
      server.owner,
      lab.file('hotspots.bed', 'chrY\t499\t500\tY\nchr1\t799\t800\tA\n'),
    );
    const { id } = await projectOn('tumours', lab.bed, { mutation_types: ['somat'], hotspots_BEDFile });
    const expected = await contentOf(await analysed('first-tumour', { project_id: id, gender: 'female' }));
    const sample = await analysed('tumour', { project_id: id });
    expect((await contentOf(sample))['hotspots.tsv']).not.toBe(expected['hotspots.tsv']);
    await withSex(sample, 'female');
    expect(await contentOf(sample)).toEqual(expected);
  });

  it('is called again from its alignment if it kept nothing of them, and analysed again if that is gone too', async () => {
    const sample = await analysed('older');
    await forgetXAndY(sample);
    const male = await withSex(sample, 'male');
    expect(await contentOf(sample)).toEqual(fresh.male);
    expect(await logOf(sample)).not.toContain('minimap2');

    await forgetXAndY(male);
    await api.analyses.removeReads({ id: sample.id });
    await withSex(sample, 'female');
    expect(await contentOf(sample)).toEqual(fresh.female);
  });
});

describe('a result that the sex changes no call of', () => {
  it('stands, with no job, on a panel without X and Y', async () => {
    const { id } = await projectOn('autosomal', lab.file('autosomal.bed', 'chr1\t400\t1200\n'));
    const sample = await analysed('autosomal', { project_id: id });
    const edited = await api.samples.update({ id: sample.id, gender: 'female' });
    expect(edited).toMatchObject({ task: sample.task, result: { uuid: sample.result.uuid, stale: false } });
    expect((await api.analyses.qc({ id: sample.id })).sex.declared).toBe('female');
    expect((await startAnalysis(server.owner, sample)).id).toBe(sample.task.id);
  });

  it("is an imported VCF's, whose sex check and verdict follow at once", async () => {
    await registerClinic(server, {}, `>chrX\n${'A'.repeat(60)}\n`);
    const imports = await api.projects.create({ name: 'Imports', reference: { reference: 'clinic' } });
    const calls = Object.fromEntries(
      Array.from({ length: 12 }, (_, index) => [`X:${10 + 3 * index}:C`, 'het']),
    );
    const asMale = await sampleWith(server.owner, imports, 'as-male', calls, { gender: 'male' });
    const asFemale = await sampleWith(server.owner, imports, 'as-female', calls, { gender: 'female' });
    const expected = { male: await contentOf(asMale), female: await contentOf(asFemale) };
    expect([asMale.qc.verdict, asFemale.qc.verdict]).toEqual(['warn', null]);

    for (const [sample, gender] of [
      [asMale, 'female'],
      [asFemale, 'male'],
    ]) {
      expect((await api.samples.update({ id: sample.id, gender })).task).toEqual(sample.task);
      expect(await contentOf(sample)).toEqual(expected[gender]);
    }
  });
});
