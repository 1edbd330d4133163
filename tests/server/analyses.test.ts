import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { getVariant, toText, variantKey, waitForTask, watchTasks } from '../../src/core/index.js';
import { fail, succeed } from '../../src/server/platform/jobs/queue.js';
import { scratch } from '../support/files.js';
import {
  analyse,
  demo,
  demoProject,
  demoSample,
  link,
  startAnalysis,
  testServer,
} from '../support/server.js';

let server, api, project, sample, planted;
const states = [];

beforeAll(async () => {
  server = await testServer();
  ({ api } = server.owner);
  project = await demoProject(server);
  ({ planted } = (await demo()).samples[0]);
  const created = await demoSample(server, project);
  const task = await startAnalysis(server.owner, created);
  states.push(task.status);
  for await (const { status } of watchTasks(server.owner, [task.id])) states.push(status);
  sample = await api.samples.get({ id: created.id });
});

const untilRunning = async (client, task) => {
  for await (const { status } of watchTasks(client, [task.id])) if (status === 'running') return;
};

describe('an analysis', () => {
  it('goes through the task states and finds the planted variants', async () => {
    expect([states[0], states.at(-2), states.at(-1)]).toEqual(['created', 'running', 'done']);
    const { results } = await api.variants.list({ sample_id: sample.id });
    expect(results.map(({ id, hz, gene }) => [id, hz, gene])).toEqual(
      planted.map((variant) => [variantKey(variant), variant.hz, variant.gene]),
    );
    expect(sample).toMatchObject({
      variants_count: planted.length,
      qc: { verdict: 'pass' },
      result: { stale: false },
    });
    expect((await api.analyses.qc({ id: sample.id })).mean_dp).toBe(sample.qc.mean_dp);
    expect((await api.analyses.log({ id: sample.id })).text).toContain('with minimap2');
  });

  it('pages, sorts and filters its variants', async () => {
    const list = (query) => api.variants.list({ sample_id: sample.id, ...query });
    const byImpact = (await list({ ordering: ['-impact', '-pos'] })).results;
    expect([byImpact[0].impact, byImpact.at(-1).impact]).toEqual(['HIGH', 'LOW']);
    const second = await list({ ordering: ['-impact', '-pos'], page: 2, page_size: 3 });
    expect(second).toMatchObject({ count: planted.length, results: byImpact.slice(3, 6) });
    expect(await list({ page: 9 })).toMatchObject({ count: planted.length, results: [] });

    const filtered = await list({ filter: 'clinvar = pathogenic and gnomad_g_max < 0.01' });
    expect(filtered.results.map(({ id }) => id)).toEqual(
      planted.filter((v) => v.significance === 'Pathogenic').map(variantKey),
    );
    expect(filtered.warnings).toEqual([expect.stringContaining('gnomad_genomes is not loaded')]);
    await expect(list({ filter: 'gen = A' })).rejects.toThrow('Did you mean gene?');
    await expect(list({ ordering: ['"; drop'] })).rejects.toMatchObject({ status: 400 });
  });

  it('gives one variant with its transcripts, and a 404 for a key that it lacks', async () => {
    const variant = await getVariant(server.owner, {
      project_id: project.id,
      sample_id: sample.id,
      id: variantKey(planted[0]),
    });
    expect(variant).toMatchObject({ project_freq: 1, transcripts: [{ gene: planted[0].gene }] });
    await expect(getVariant(server.owner, { sample_id: sample.id, id: '1-1-A-C' })).rejects.toThrow(
      'Variant 1-1-A-C was not found',
    );
  });

  it('serves its files whole and by range', async () => {
    const read = async (headers) =>
      buffer((await api.analyses.file({ id: sample.id, name: 'reads.bam' }, { headers })).body);
    const whole = await read({});
    expect(await read({ range: 'bytes=10-29' })).toEqual(whole.subarray(10, 30));
    expect(await read({ range: 'bytes=-28' })).toEqual(whole.subarray(-28));
    expect(await read({ range: `bytes=10-${2 * whole.length}` })).toHaveLength(whole.length - 10);
    for (const range of ['bytes=0-1,5-6', 'lines=0-1', 'bytes=a-b'])
      expect(await read({ range }), range).toHaveLength(whole.length);
    await expect(read({ range: `bytes=${whole.length}-` })).rejects.toMatchObject({ status: 416 });
    await expect(api.analyses.file({ id: sample.id, name: '../../varya.db' })).rejects.toMatchObject({
      status: 404,
    });
  });

  it('is not repeated while nothing has changed', async () => {
    expect(await api.analyses.start({ id: sample.id, idempotency_key: 'another key' })).toMatchObject({
      is_new: false,
      task: { id: sample.task.id },
    });
  });

  it('stays in place when a reanalysis is cancelled, and marks itself stale after an edit', async () => {
    const task = await startAnalysis(server.owner, sample, { force: true });
    await untilRunning(server.owner, task);
    expect(await api.setups.progress()).toEqual({ task_in_progress: 1 });
    await api.jobs.cancel({ id: task.id });
    expect((await waitForTask(server.owner, task)).error.kind).toBe('cancelled');
    expect((await api.samples.get({ id: sample.id })).result).toEqual(sample.result);
    await vi.waitFor(() => expect(readdirSync(join(server.home, 'jobs'))).toEqual([]));

    expect((await api.samples.update({ id: sample.id, type_vc: 'somat' })).result.stale).toBe(true);
    expect((await api.samples.update({ id: sample.id, type_vc: 'germ' })).result.stale).toBe(false);
  });

  it('keeps decisions by variant through a reanalysis, and their text as text', async () => {
    const variant_id = variantKey(planted[1]);
    await api.variants.decide({ id: sample.id, variant_id, in_report: true });
    await api.variants.decide({ id: sample.id, variant_id, comment: '=SUM(1)\t"x"' });
    const again = await analyse(server.owner, sample, { profile: 'fast' });
    expect(again.result.uuid).not.toBe(sample.result.uuid);
    const { body } = await api.variants.download({
      sample_id: sample.id,
      filter: 'in_report = true',
      columns: ['pos', 'comment'],
    });
    expect(await toText(body)).toBe(`pos\tcomment\n${planted[1].pos}\t'=SUM(1) "x"\n`);
  });

  it('refuses a linked file that has changed, and shows no variants rather than none', async () => {
    const [source] = (await demo()).samples[2].fastq;
    const path = join(scratch(), basename(source));
    copyFileSync(source, path);
    const created = await api.samples.create({
      project_id: project.id,
      name: 'changed',
      file_ids: [await link(server, path)],
    });
    writeFileSync(path, 'other');
    expect((await analyse(server.owner, created)).task.error).toEqual({
      kind: 'input',
      detail: expect.stringContaining('has changed since'),
    });
    await expect(api.variants.list({ sample_id: created.id })).rejects.toThrow('no finished analysis');
  });
});

describe('a job that is cut short', () => {
  it('is taken up by the next server, and the earlier attempt can no longer publish', async () => {
    const other = await demoSample(server, project, 2);
    const task = await startAnalysis(server.owner, other);
    await untilRunning(server.owner, task);
    const firstAttempt = await server.services.db
      .selectFrom('jobs')
      .selectAll()
      .where('id', '=', task.id)
      .executeTakeFirst();
    await server.close();

    server = await testServer(server);
    await untilRunning(server.owner, task);
    expect(await succeed(server.services, firstAttempt, {})).toBe(false);
    expect(await fail(server.services, firstAttempt, { kind: 'failed', key: 'core:error.cancelled' })).toBe(
      false,
    );
    expect(await waitForTask(server.owner, task)).toMatchObject({ status: 'done', attempt: 2 });
  });
});
