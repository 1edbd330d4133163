// `npm run bench:work-list`: the work list of a large laboratory, beside the plain list of the same samples.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient, fileBytes } from '../../src/core/node/index.js';
import { addReference } from '../../src/pipeline/references/add.js';
import { startServer } from '../../src/server/start.js';

const CASES = 10_000;
const SIGNED_ONCE = 50;
const ROUNDS = 7;

/** Of the client and the server together, which share this process. */
async function cpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

const home = await mkdtemp(join(tmpdir(), 'varya-bench-'));
const server = await startServer({ home, env: { VARYA_LOG_LEVEL: 'error' } });
try {
  const { api } = createClient({ server: server.url, token: server.services.presence.ownerToken });
  const [fasta, bed] = [join(home, 'tiny.fa'), join(home, 'tiny.bed')];
  await writeFile(fasta, `>chr1\n${'ACGT'.repeat(25)}\n`);
  await writeFile(bed, 'chr1\t0\t100\n');
  await addReference(home, 'tiny', { fasta, sources: [] });
  const attached = await api.files.attach({ name: 'tiny.bed', kind: 'bed' }, { file: await fileBytes(bed) });
  const panel = await api.panels.create({
    name: 'Two',
    slug: 'two',
    BEDFile: attached.id,
    second_reviewer: true,
  });
  const { id: project_id } = await api.projects.create({ name: 'Cases', panel: panel.id });
  for (let at = 0; at < SIGNED_ONCE; at++) {
    const { id } = await api.samples.create({ project_id, name: `Signed ${at}` });
    await api.reports.close({ id, status: 'error' });
  }
  const { db } = server.services;
  const { id: _first, ...row } = await db.selectFrom('samples').selectAll().executeTakeFirstOrThrow();
  await db.transaction().execute(async (db) => {
    for (let at = SIGNED_ONCE; at < CASES; at++)
      await db
        .insertInto('samples')
        .values({ ...row, name: `S${at}`, folded: `s${at}` })
        .execute();
  });

  const ids = (await api.work.list({ page_size: 1000 })).results.map(({ id }) => id);
  const assignee_id = (await api.accounts.me()).id;
  const table = [{ call: 'assign 1,000', cpuMs: await cpuMs(() => api.work.planMany({ ids, assignee_id })) }];
  const calls = {
    Mine: () => api.work.list({ mine: true }),
    'all, page 100': () => api.work.list({ page: 100 }),
    'all, by state': () => api.work.list({ ordering: 'state' }),
    'peer: samples, page 100': () => api.samples.list({ page: 100 }),
  };
  for (const [call, work] of Object.entries(calls)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await cpuMs(work));
    table.push({ call, cpuMs: times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]! });
  }
  console.log(`Awaiting a second signature: ${(await api.work.list({ state: ['awaiting_second'] })).count}`);
  console.table(table);
} finally {
  await server.close();
  await rm(home, { recursive: true, force: true });
}
