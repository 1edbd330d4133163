import { randomUUID } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { waitForTask } from '../../../src/core/index.js';
import { verify } from '../../../src/server/integrations/backup/verify.js';
import { readConfig } from '../../../src/server/platform/config.js';
import { openDatabase } from '../../../src/server/platform/database/open.js';
import { scratch } from '../../support/files.js';
import { bucketSettings, databaseSettings, hasPostgres, hasS3 } from '../../support/real-servers.js';
import { ServerProcess } from '../../support/server-process.js';
import { ADMIN, demo, demoProject, importedSample, testServer } from '../../support/server.js';

const JOBS = 40;

describe.runIf(hasPostgres && hasS3)('two servers on one PostgreSQL', () => {
  it('run 40 jobs, each exactly once, while one of them is killed', { timeout: 600_000 }, async () => {
    const env = {
      ...(await databaseSettings()),
      ...bucketSettings(),
      VARYA_CORES: '1',
      VARYA_LEASE_SECONDS: '15',
    };
    const servers = [
      new ServerProcess(scratch(), env),
      new ServerProcess(scratch(), { ...env, VARYA_CORES: '2' }),
    ];
    onTestFinished(() => Promise.all(servers.map((server) => server.stop('SIGKILL'))));
    const [doomed, survivor] = await Promise.all(servers.map((server) => server.start()));
    const config = readConfig(survivor.home, env);
    const db = await openDatabase(config);
    onTestFinished(() => db.destroy());

    const owner = await survivor.owner();
    await owner.api.tariffs.create({ name: 'Any', max_size: 1, price: 10 });
    await owner.api.billing.topUp({
      id: (await owner.api.accounts.me()).id,
      amount: 1000,
      idempotency_key: randomUUID(),
    });
    const project = await demoProject({ owner });
    const samples = await Promise.all(
      Array.from({ length: JOBS }, (_, index) => importedSample(owner, project, `S${index}`)),
    );
    const { results } = await (
      await doomed.owner()
    ).api.analyses.startMany({ ids: samples.map(({ id }) => id), threads: 1, idempotency_key: randomUUID() });

    // Killed once it has finished a job and begun another.
    const seen = new Set();
    await vi.waitUntil(async () => (await doomed.workers()).find((pid) => seen.add(pid).size > 1), {
      timeout: 300_000,
      interval: 20,
    });
    await doomed.stop('SIGKILL');
    for (const { task } of results) await waitForTask(owner, task);

    const jobs = await db
      .selectFrom('jobs')
      .select(['id', 'status', 'attempt', 'failure'])
      .orderBy('id')
      .execute();
    expect(jobs.filter(({ failure }) => failure)).toEqual([]);
    expect(jobs.map(({ status }) => status)).toEqual(Array(JOBS).fill('done'));
    expect(jobs.filter(({ attempt }) => attempt !== 1)).toMatchObject([{ attempt: 2 }]);
    for (const table of ['analyses', 'annotation_runs', 'ledger']) {
      const rows = await db
        .selectFrom(table)
        .select('job_id')
        .where('job_id', 'is not', null)
        .orderBy('job_id')
        .execute();
      expect(
        rows.map(({ job_id }) => job_id),
        table,
      ).toEqual(jobs.map(({ id }) => id));
    }
    const counts = (await owner.api.samples.list({ page_size: JOBS })).results.map(
      ({ variants_count }) => variants_count,
    );
    expect(counts).toEqual(Array(JOBS).fill((await demo()).samples[0].planted.length));
    const { missing, changed, orphaned } = await verify(config);
    // The kill may have come between storing a piece of the carrier index and recording it.
    expect([missing, changed, orphaned.filter((key) => !key.startsWith('carriers/'))]).toEqual([[], [], []]);
  });

  it('count wrong passwords together', async () => {
    const first = await testServer({ env: bucketSettings() });
    const servers = [first, await testServer({ env: first.env })];
    const tries = Array.from({ length: 14 }, (_, index) =>
      servers[index % 2]
        .client()
        .login(ADMIN.email, 'wrong')
        .catch(({ status }) => status),
    );
    expect((await Promise.all(tries)).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
  });
});
