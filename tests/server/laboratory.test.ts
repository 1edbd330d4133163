import { buffer } from 'node:stream/consumers';
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { execa } from 'execa';
import readWorkbook from 'read-excel-file/node';
import { beforeAll, describe, expect, it } from 'vitest';
import { toText, waitForTask } from '../../src/core/index.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { keepHouse } from '../../src/server/housekeeping.js';
import { manualClock } from '../support/clock.js';
import { scratchFile } from '../support/files.js';
import { smtpServer } from '../support/mail.js';
import {
  analyse,
  demo,
  importedSample,
  PASSWORD,
  registerDemo,
  startAnalysis,
  testServer,
  upload,
} from '../support/server.js';

const DAY_MS = 86_400_000;
const ODD_NAME = '=cmd|"/../x';
const clock = manualClock();
let server, smtp, panel, user, api, project, sample, other, planted;

beforeAll(async () => {
  smtp = await smtpServer();
  server = await testServer({ env: { VARYA_SMTP_URL: smtp.url }, clock });
  panel = await registerDemo(server, { extra_vm_metadata_keys: [{ key: 'threads', value: '1' }] });
  await server.owner.api.tariffs.create({ name: 'Panel', max_size: 1, price: 1500 });
  ({ planted } = (await demo()).samples[2]);
});

async function exported(request) {
  const { id, task, status } = await api.exports.create(request);
  expect(status).toBe('created');
  await waitForTask(user, task);
  const done = await api.exports.get({ id });
  expect(done).toMatchObject({ status: 'done' });
  return { ...done, bytes: await buffer((await api.exports.download({ id })).body) };
}

describe('a laboratory, through the SDK alone', () => {
  it('registers, confirms its address and is topped up', async () => {
    user = server.client();
    ({ api } = user);
    const email = 'lab@example.org';
    await server.owner.api.setups.updateSettings({ registration_open: true });
    await api.registration.register({ email, password: PASSWORD });
    await api.registration.confirmEmail({ email_confirmation_token: (await smtp.next(email)).token });
    const { userId } = await user.login(email, PASSWORD);
    await (
      await server.user('support')
    ).api.billing.topUp({ id: userId, amount: 5000, idempotency_key: randomUUID() });
    expect(await api.setups.settings()).toMatchObject({
      is_free: false,
      limits: { bedBytes: 31 * 1024 ** 2 },
    });
    expect((await api.setups.hints()).mean_dp).toContain('mean depth');
  });

  it('uploads, gets a quote, and pays it for an analysis, whose files cannot be deleted meanwhile', async () => {
    const { fastq } = (await demo()).samples[2];
    project = await api.projects.create({ name: 'Cardio', panel: panel.id });
    const file_ids = await Promise.all(fastq.map((path) => upload(user, path)));
    const created = await api.samples.create({
      project_id: project.id,
      name: 'P1',
      file_ids,
      full_name: 'Иванова А. А.',
      phenotypes: ['Аритмия'],
    });
    const { total } = await api.billing.quote({ sample_ids: [created.id] });
    const task = await startAnalysis(user, created, { max_price: total });
    await expect(api.files.remove({ id: file_ids[0] })).rejects.toThrow('A task needs');
    await waitForTask(user, task);

    sample = await api.samples.get({ id: created.id });
    expect(sample.variants_count).toBe(planted.length);
    const total_files_size = fastq.reduce((sum, path) => sum + statSync(path).size, 0);
    expect(await api.accounts.me()).toMatchObject({ balance: 5000 - total, total_files_size });
    expect((await api.files.sessions()).results).toMatchObject([{ files: 1, unfinished: 0 }, { files: 1 }]);
    other = await analyse(user, await importedSample(user, project, ODD_NAME));
  });

  it('finds samples by patient, phenotype, panel and date', async () => {
    const names = async (query) =>
      (await api.samples.list({ ordering: 'id', ...query })).results.map(({ name }) => name);
    expect(await names({ search: 'иванова' })).toEqual(['P1']);
    expect(await names({ phenotypes: ['аритмия', 'other'], task_status: ['done'] })).toEqual(['P1']);
    expect(await names({ panel: [panel.id], period: 'this_year' })).toEqual(['P1', ODD_NAME]);
    expect([
      await names({ period: 'last_week' }),
      await names({ date_to: '2020-01-01' }),
      await names({ panel: [99] }),
    ]).toEqual([[], [], []]);
  });

  it('exports tables in which a name stays text', async () => {
    const csv = await exported({ content: 'samples', project_ids: [project.id], format: 'csv' });
    expect(parse(csv.bytes, { bom: true, columns: true })).toMatchObject([
      { name: 'P1', full_name: 'Иванова А. А.', phenotypes: 'Аритмия' },
      { name: `'${ODD_NAME}` },
    ]);

    const request = {
      content: 'variants',
      sample_ids: [other.id],
      filter: 'clinvar = pathogenic',
      columns: ['gene', 'ab'],
    };
    const [{ data }] = await readWorkbook((await exported({ ...request, format: 'xlsx' })).bytes);
    expect(data).toEqual([
      ['sample_id', 'sample', 'gene', 'ab'],
      [other.id, ODD_NAME, 'SYNTH1', 0.5],
    ]);
    const tsv = await exported({ content: 'variants', sample_ids: [sample.id] });
    expect(tsv.bytes.toString().trim().split('\n')).toHaveLength(1 + planted.length);
    await expect(api.exports.create({ ...request, filter: 'gen = A' })).rejects.toThrow('Did you mean');
  });

  it.runIf(findProgram('python3'))('exports reports and VCFs as a ZIP whose names lead nowhere', async () => {
    for (const [content, extension] of [
      ['reports', 'pdf'],
      ['vcf', 'vcf.gz'],
    ]) {
      const { bytes } = await exported({ content, project_ids: [project.id] });
      const read = 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print(z.testzip(), *z.namelist())';
      expect((await execa('python3', ['-c', read, scratchFile('e.zip', bytes)])).stdout).toBe(
        `None P1.${extension} =cmd___.._x.${extension}`,
      );
    }
  });

  it('gets a file behind a URL that needs its login', async () => {
    const { url, name, bytes } = await exported({ content: 'reports', sample_ids: [sample.id] });
    expect([name, bytes.toString('latin1', 0, 4)]).toEqual([
      expect.stringMatching(/^P1\.reports\..*\.pdf$/),
      '%PDF',
    ]);
    expect((await fetch(url)).status).toBe(401);
  });

  it('keeps its results when the panel changes, goes away, or its reads are deleted', async () => {
    const { panels } = server.owner.api;
    await panels.update({
      id: panel.id,
      name: 'Renamed',
      slug: 'synthetic',
      BEDFile: panel.BEDFile.id,
      limited_access: true,
    });
    await expect(startAnalysis(user, sample)).rejects.toThrow(
      'The panel is no longer available for the project "Cardio"',
    );
    expect(await api.files.removeMany({ ids: [...sample.file_ids, 999] })).toMatchObject({
      failed: 1,
      detail: 'Some were not deleted: 1 of 3.',
    });
    await api.analyses.removeReads({ id: sample.id });
    await panels.remove({ id: panel.id });

    const { result } = await api.samples.get({ id: sample.id });
    expect(result).toMatchObject({
      panel_name: 'Synthetic',
      files: expect.not.arrayContaining(['reads.bam']),
    });
    expect((await api.variants.list({ sample_id: sample.id })).count).toBe(planted.length);
    await expect(
      api.samples.create({ project_id: project.id, name: 'again', file_ids: sample.file_ids }),
    ).rejects.toThrow('has been deleted');
  });

  it('deletes and restores', async () => {
    await api.trash.deleteSamples({ ids: [sample.id] });
    await expect(api.samples.get({ id: sample.id })).rejects.toMatchObject({ status: 404 });
    const [{ project_freq }] = (await api.variants.list({ sample_id: other.id, calc_project_freq: true }))
      .results;
    expect(project_freq).toBe(1);
    await api.trash.deleteProject({ id: project.id });
    expect([
      (await api.samples.list()).count,
      (await api.trash.list({ kind: 'projects' })).results[0].name,
    ]).toEqual([0, 'Cardio']);

    await api.trash.restore({ kind: 'projects', ids: [project.id] });
    expect(await api.trash.restore({ kind: 'samples', ids: [sample.id, other.id] })).toMatchObject({
      results: [{ ok: true }, { ok: false }],
    });
    expect((await api.variants.list({ sample_id: sample.id })).count).toBe(planted.length);
  });

  it("hands an auditor the case's checksums, versions and trail", async () => {
    const { results, trail } = JSON.parse(await toText((await api.audit.case({ id: sample.id })).body));
    expect(results).toMatchObject([
      {
        is_current: true,
        provenance: { settings: { threads: 1 }, programs: { minimap2: expect.any(String) } },
      },
    ]);
    expect(results[0].provenance.inputs[0].sha256).toHaveLength(64);
    expect(trail.map(({ action, operation }) => `${action} ${operation}`)).toEqual(
      expect.arrayContaining([
        'changed analyses.start',
        'opened samples.get',
        'exported exports.create',
        'deleted trash.deleteSamples',
      ]),
    );
  });

  it('loses what has lain in the trash for 30 days, with old exports and abandoned uploads', async () => {
    const { token } = await api.apiTokens.create({ name: 'later' });
    const { UploadId, Key } = await api.uploads.start({ object_key: 'left_R1.fq.gz', size: 10 });
    const { storage_prefix } = await server.services.db
      .selectFrom('analyses')
      .selectAll()
      .where('sample_id', '=', other.id)
      .executeTakeFirst();
    const { storage } = server.services;
    const leftovers = async () =>
      [
        await storage.size(`${storage_prefix}/provenance.json`),
        await storage.heldParts({ id: UploadId, key: Key, size: 10, chunkSize: 10 }),
      ].map((found) => found !== null);
    await api.trash.deleteSample({ id: other.id });
    clock.advance(6 * DAY_MS);
    await keepHouse(server.services);
    expect(await leftovers()).toEqual([true, true]);

    clock.advance(24 * DAY_MS);
    await keepHouse(server.services);
    ({ api } = server.client({ token }));
    expect(await leftovers()).toEqual([false, false]);
    expect((await api.trash.restore({ kind: 'samples', ids: [other.id] })).failed).toBe(1);
    expect([(await api.exports.list()).count, (await api.accounts.me()).total_files_size]).toEqual([0, 0]);
    expect((await api.variants.list({ sample_id: sample.id })).count).toBe(planted.length);
  });
});
