import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from '../../../src/core/index.js';
import { whenFileEnds } from '../../support/cleanup.js';
import { scratch } from '../../support/files.js';
import { bucketSettings, databaseSettings } from '../../support/real-servers.js';
import { ServerProcess } from '../../support/server-process.js';
import { analyse, demo, demoProject, testServer, upload } from '../../support/server.js';

const PORTIONS = { VARYA_PORTION_READS: '2000' };
export const SOON = { timeout: 100_000, interval: 50 };
export const logOf = async ({ api }, { id }) => (await api.analyses.log({ id })).text;
export const tableOf = async ({ api }, { id }) =>
  toText((await api.variants.download({ sample_id: id })).body);

/** A server that can be killed, and that cuts the demo's reads into several portions. */
export async function serve(settings = {}) {
  const env = { ...PORTIONS, ...(await databaseSettings()), ...bucketSettings(), ...settings };
  const served = await new ServerProcess(scratch(), env).start();
  whenFileEnds(() => served.stop('SIGKILL'));
  const lab = {
    served,
    home: served.home,
    owner: await served.owner(),
    jobFolders: () => readdirSync(join(served.home, 'jobs')),
    async restart() {
      await served.stop('SIGKILL');
      lab.owner = await (await served.start()).owner();
    },
  };
  return lab;
}

export async function newSample(on) {
  const { id: project_id } = await demoProject(on);
  const file_ids = await Promise.all((await demo()).samples[0].fastq.map((path) => upload(on.owner, path)));
  return on.owner.api.samples.create({ project_id, name: 'SYNTH-A', file_ids });
}

/** Every field of every call of that sample, from one undisturbed job. */
export async function undisturbedTable(): Promise<string> {
  const server = await testServer({ env: PORTIONS });
  return tableOf(server.owner, await analyse(server.owner, await newSample(server), { threads: 1 }));
}
