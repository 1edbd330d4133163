import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { waitForTask } from '../../../src/core/index.js';
import { startAnalysis } from '../../support/server.js';
import { logOf, newSample, serve, SOON, tableOf, undisturbedTable } from './steps.js';

it('goes on from its last step after a kill of the worker and then of the server', async () => {
  const lab = await serve();
  const sample = await newSample(lab);
  const task = await startAnalysis(lab.owner, sample, { threads: 1 });
  const untilKept = (step: string) =>
    vi.waitUntil(() => {
      const steps = join(
        lab.home,
        'jobs',
        lab.jobFolders().find((name) => name.endsWith('kept')) ?? '',
        'steps',
      );
      return existsSync(steps) && readdirSync(steps).some((each) => existsSync(join(steps, each, step)));
    }, SOON);
  await vi.waitUntil(() => existsSync(join(lab.home, 'jobs')), SOON);
  const [worker] = await vi.waitUntil(
    async () => ((await lab.served.workers())[0] ? lab.served.workers() : null),
    SOON,
  );
  await untilKept('align');
  process.kill(worker, 'SIGKILL');
  await untilKept('call');
  await lab.restart();

  expect(await waitForTask(lab.owner, task)).toMatchObject({ status: 'done', attempt: 3 });
  expect(await logOf(lab.owner, sample)).toMatch(/from attempt 1: alignment[^]*from attempt 2: calling/);
  expect(await tableOf(lab.owner, sample)).toBe(await undisturbedTable());
  expect((await lab.owner.api.samples.get({ id: sample.id })).variants_count).toBe(7);
  await vi.waitUntil(() => lab.jobFolders().length === 0, SOON);
});
