import { expect, it, vi } from 'vitest';
import { waitForTask } from '../../../src/core/index.js';
import { readConfig } from '../../../src/server/platform/config.js';
import { openDatabase } from '../../../src/server/platform/database/open.js';
import { whenFileEnds } from '../../support/cleanup.js';
import { registerClinic } from '../../support/clinic.js';
import { scratchFile } from '../../support/files.js';
import { attach } from '../../support/server.js';
import { serve } from './steps.js';

const SAMPLES = 300;

it('neither loses nor repeats an import or a purge whose server is killed midway', async () => {
  const lab = await serve();
  const db = await openDatabase(readConfig(lab.home, lab.served.env));
  whenFileEnds(() => db.destroy());
  const samples = () => db.selectFrom('samples').select(['id', 'name', 'deleted', 'purged']).execute();
  async function killedWhen(task, isMidway) {
    await vi.waitUntil(async () => isMidway(await samples()), { timeout: 100_000, interval: 5 });
    await lab.restart();
    expect(await waitForTask(lab.owner, task)).toMatchObject({ status: 'done', attempt: 2 });
    return (await lab.owner.api.jobs.longCall({ id: task.id })).outcome;
  }
  async function audited(operation: string) {
    const events = db.selectFrom('audit_events').select('sample_id').where('operation', '=', operation);
    return (await events.where('sample_id', 'is not', null).execute())
      .map(({ sample_id }) => sample_id)
      .sort();
  }

  await registerClinic(lab);
  const { id: project_id } = await lab.owner.api.projects.create({ name: 'Many' });
  const names = Array.from({ length: SAMPLES }, (_, at) => `Patient${at}`);
  const file = await attach(lab.owner, scratchFile('table.csv', ['name', ...names].join('\n')), 'table');
  const importing = await lab.owner.api.sampleImport.start({ project_id, file });
  const { created, updated } = await killedWhen(importing, (rows) => rows.length > 0);
  expect([created + updated, created > 0]).toEqual([SAMPLES, true]);
  expect((await samples()).map(({ name }) => name).sort()).toEqual(names.sort());
  const ids = (await samples()).map(({ id }) => id).sort();
  expect(await audited('sampleImport.commit')).toEqual(ids);

  await lab.owner.api.trash.deleteProject({ id: project_id });
  const purging = await lab.owner.api.trash.startPurge({ kind: 'projects', ids: [project_id, 999] });
  const { results } = await killedWhen(purging, (rows) => rows.some(({ deleted }) => deleted !== null));
  expect(results.map(({ ok }) => ok)).toEqual([true, false]);
  expect((await samples()).filter(({ name, purged }) => purged === null || name.includes('Patient'))).toEqual(
    [],
  );
  expect(await audited('trash.purge')).toEqual(ids);
});
