import { readFileSync } from 'node:fs';
import { copyFile, open, rename } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { waitForTask, watchTasks } from '../../../src/core/index.js';
import { whenFileEnds } from '../../support/cleanup.js';
import { scratch } from '../../support/files.js';
import { bucketSettings, databaseSettings, SLURM_NODE } from '../../support/real-servers.js';
import { ServerProcess } from '../../support/server-process.js';
import {
  analyse,
  demo,
  demoProject,
  demoSample,
  importedSample,
  link,
  startAnalysis,
  testServer,
  upload,
} from '../../support/server.js';
import { logOf, newSample, serve, SOON, tableOf, undisturbedTable } from './steps.js';

const SLURM = {
  VARYA_EXECUTOR: 'slurm',
  VARYA_SLURM_POLL_SECONDS: '0.3',
  VARYA_SLURM_THREADS: '1',
  VARYA_SLURM_MEMORY_MB: '2000',
};
/** The parts must take turns, as on the smallest cluster. */
const SCATTERING = { ...SLURM, VARYA_SLURM_MAX_PARTS: '2', VARYA_SLURM_MAX_JOBS: '1' };
const scontrol = async (...args) => (await execa('scontrol', args)).stdout;
const panelWith = (resources) => ({
  panel: { extra_vm_metadata_keys: Object.entries(resources).map(([key, value]) => ({ key, value })) },
});
const taskOf = async ({ api }, { id }) => (await api.samples.get({ id })).task;
const slurmId = (client, sample) =>
  vi.waitFor(async () => /Slurm as job (\d+)/.exec(await logOf(client, sample))[1], SOON);
const firstPart = (client, sample) =>
  vi.waitFor(async () => /is scattered[^]*?Slurm as job (\d+)/.exec(await logOf(client, sample))[1], SOON);
const stateOf = async (id) => (await execa('squeue', ['-h', '-t', 'all', '-j', id, '-o', '%T'])).stdout;
const untilRunning = (client, sample) =>
  vi.waitUntil(async () => (await taskOf(client, sample)).status === 'running', SOON);

describe.runIf(SLURM_NODE)('a real one-node Slurm', () => {
  let server, owner;
  beforeAll(async () => {
    vi.stubEnv('VARYA_SMTP_URL', 'smtp://user:a-secret@127.0.0.1');
    whenFileEnds(() => vi.unstubAllEnvs());
    server = await testServer({
      home: join(scratch(), `it's $(a) "home"`),
      env: { ...SLURM, ...bucketSettings() },
    });
    ({ owner } = server);
  });

  async function start(resources) {
    const sample = await importedSample(owner, await demoProject(server, panelWith(resources)), 'S');
    return { sample, task: await startAnalysis(owner, sample) };
  }

  /** A job that runs until it is released: its linked reads have become a pipe that nobody yet writes to. */
  async function endless(resources = {}, on = server) {
    const [source] = (await demo()).samples[2].fastq;
    const path = join(scratch(), basename(source));
    await copyFile(source, path);
    const { id: project_id } = await demoProject(on, panelWith(resources));
    const sample = await on.owner.api.samples.create({
      project_id,
      name: 'S',
      file_ids: [await link(on, path)],
    });
    await rename(path, `${path}.real`);
    await execa('mkfifo', [path]);
    const release = async () => {
      const pipe = await open(path, 'w');
      await rename(`${path}.real`, path);
      await pipe.writeFile(readFileSync(source)).finally(() => pipe.close());
    };
    return { sample, release, task: await startAnalysis(on.owner, sample) };
  }

  async function running() {
    const { sample, task } = await endless();
    await untilRunning(owner, sample);
    return { sample, task, id: await slurmId(owner, sample) };
  }

  // Slurm looks at time limits only every 30 s, so the others run meanwhile.
  describe.concurrent('side by side', () => {
    it('ends a job at its time limit', async () => {
      const { sample, task, id } = await running();
      await scontrol('update', `JobId=${id}`, 'EndTime=now+1');
      expect((await waitForTask(owner, task)).error).toEqual({
        kind: 'failed',
        detail: expect.stringContaining('time limit'),
      });
      expect(await logOf(owner, sample)).toContain(`Slurm stopped job ${id} at its time limit`);
    });

    it("finds the local executor's variants, with the panel's resources", async () => {
      const resources = { threads: 3, memory_mb: 3000, time_minutes: 42, partition: 'urgent' };
      const project = await demoProject(server, panelWith(resources));
      const file_ids = await Promise.all((await demo()).samples[0].fastq.map((path) => upload(owner, path)));
      const sample = await analyse(
        owner,
        await owner.api.samples.create({ project_id: project.id, name: 'SYNTH-A', file_ids }),
      );
      const job = await scontrol('show', 'job', await slurmId(owner, sample));
      for (const fact of [
        'JobState=COMPLETED',
        'CPUs/Task=3',
        'MinMemoryNode=3000M',
        'TimeLimit=00:42:00',
        'Partition=urgent',
        'Requeue=0',
      ])
        expect(job).toContain(fact);

      const local = await testServer({ importsInWorkers: true });
      const twin = await analyse(
        local.owner,
        await demoSample(local, await demoProject(local), 0, { gender: 'unknown' }),
      );
      expect(sample.variants_count).toBe((await demo()).samples[0].planted.length);
      expect(await tableOf(owner, sample)).toBe(await tableOf(local.owner, twin));
    });

    it('scatters an analysis with every field of every call the same, though a part is killed and the server too', async () => {
      const lab = await serve(SCATTERING);
      const sample = await newSample(lab);
      const task = await startAnalysis(lab.owner, sample);
      const part = await firstPart(lab.owner, sample);
      await vi.waitUntil(async () => (await stateOf(part)) === 'RUNNING', SOON);
      await execa('scancel', ['--batch', '--signal=KILL', part]);
      await vi.waitUntil(
        async () => /step call is scattered[^]*Submitted/.test(await logOf(lab.owner, sample)),
        SOON,
      );
      await lab.restart();

      const seen = [];
      for await (const each of watchTasks(lab.owner, [task.id])) seen.push(each);
      expect(seen.at(-1)).toMatchObject({ status: 'done' });
      expect(seen).toContainEqual(expect.objectContaining({ stage: 'call', parts: { done: 1, total: 2 } }));
      const log = await logOf(lab.owner, sample);
      for (const line of ['2 of the 4 pieces', '[align-1] Aligning', '[call-1] Shards', '[call-2] Shards'])
        expect(log).toContain(line);
      expect(await tableOf(lab.owner, sample)).toBe(await undisturbedTable());
      await vi.waitUntil(() => lab.jobFolders().length === 0, SOON);
    });

    it('stops every part on a cancel, or when one is cancelled from outside, and keeps nothing', async () => {
      // Only the first job is released, so the parts are still there to be stopped.
      const lab = await serve({ ...SLURM, VARYA_SLURM_MAX_PARTS: '2', VARYA_SLURM_OPTIONS: '--hold' });
      for (const isFromOutside of [false, true]) {
        const sample = await newSample(lab);
        const task = await startAnalysis(lab.owner, sample);
        await scontrol('release', await slurmId(lab.owner, sample));
        const submitted = async () => (await logOf(lab.owner, sample)).match(/(?<=Slurm as job )\d+/g);
        await vi.waitUntil(async () => (await submitted()).length === 3, SOON);
        const [, ...parts] = await submitted();
        await (isFromOutside ? execa('scancel', [parts[0]]) : lab.owner.api.jobs.cancel({ id: task.id }));
        expect(await waitForTask(lab.owner, task)).toMatchObject({
          attempt: 1,
          error: { kind: 'cancelled' },
        });
        expect(await Promise.all(parts.map(stateOf))).toEqual(['CANCELLED', 'CANCELLED']);
        await vi.waitUntil(() => lab.jobFolders().length === 0, SOON);
      }
    });

    it("gives a job none of the server's secrets, cancels it, and notices a cancel from outside", async () => {
      const [ours, theirs] = [await running(), await running()];
      const [, pid] = /^(\d+)/m.exec(await scontrol('listpids', ours.id));
      const environment = readFileSync(`/proc/${pid}/environ`, 'utf8');
      expect([environment.includes('SLURM_JOB_ID'), environment.includes('a-secret')]).toEqual([true, false]);

      await owner.api.jobs.cancel({ id: ours.task.id });
      await execa('scancel', [theirs.id]);
      for (const { task, id } of [ours, theirs]) {
        expect(await waitForTask(owner, task)).toMatchObject({ attempt: 1, error: { kind: 'cancelled' } });
        expect(await scontrol('show', 'job', id)).toContain('JobState=CANCELLED');
      }
      expect(await logOf(owner, ours.sample)).toContain('The task was cancelled');
      expect(await logOf(owner, theirs.sample)).toContain('was cancelled in Slurm');
    });

    it.each([
      [{ time_minutes: 61 }, /can never start job \d+ \(Partition(TimeLimit|Config)\)/],
      [{ threads: 9 }, /can never start job \d+ \(PartitionConfig\)|Slurm refused the job/],
      [{ memory_mb: 99_000 }, /Slurm refused the job.*not available/],
      [{ partition: 'absent' }, /Slurm refused the job.*invalid partition/],
    ])('says that a job with %j can never run', async (resources, reason) => {
      const { sample, task } = await start(resources);
      expect(await waitForTask(owner, task)).toMatchObject({
        attempt: 1,
        error: { detail: expect.stringMatching(reason) },
      });
      expect(await logOf(owner, sample)).toMatch(reason);
    });

    it('ends a job that outgrows its memory', async () => {
      const { sample, task } = await endless({ memory_mb: 10 });
      expect(await waitForTask(owner, task)).toMatchObject({
        attempt: 1,
        error: { detail: expect.stringContaining('out of memory') },
      });
      expect(await logOf(owner, sample)).toContain("Raise the panel's memory_mb");
    });
  });

  it("runs a job again when its node fails, and follows the queue's states meanwhile", async () => {
    const { sample, task } = await running();
    await scontrol('update', `NodeName=${SLURM_NODE}`, 'State=DOWN', 'Reason=test');
    await vi.waitFor(
      async () =>
        expect(await logOf(owner, sample)).toMatch(/Attempt 2.*NODE_FAIL[^]*Waiting in Slurm's queue/),
      SOON,
    );
    expect(await taskOf(owner, sample)).toMatchObject({ status: 'await_vm_running', attempt: 2 });
    await scontrol('update', `NodeName=${SLURM_NODE}`, 'State=RESUME');
    await untilRunning(owner, sample);
    await owner.api.jobs.cancel({ id: task.id });
    await waitForTask(owner, task);
  });

  it.each(['SIGKILL', 'SIGTERM'])('has its job adopted by the next server after %s', async (signal) => {
    const served = await new ServerProcess(scratch(), { ...SLURM, ...(await databaseSettings()) }).start();
    onTestFinished(() => served.stop('SIGKILL'));
    const on = { home: served.home, owner: await served.owner() };
    const { sample, task, release } = await endless({}, on);
    await untilRunning(on.owner, sample);
    await served.stop(signal);
    const next = await (await served.start()).owner();
    expect((await taskOf(next, sample)).status).toBe('running');
    await release();
    expect(await waitForTask(next, task)).toMatchObject({ status: 'done', attempt: 1 });
    expect((await logOf(next, sample)).match(/Submitted to Slurm/g)).toHaveLength(1);
  });
});
