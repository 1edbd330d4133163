// What a sample costs, and how the server answers as samples pile up. Usage: npm run bench:sizing
// Under scripts/with-postgres.sh it measures PostgreSQL, and otherwise the embedded database.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { sql } from 'kysely';
import { Uploader, waitForTask, type Sample } from '../../src/core/index.js';
import { createClient, fileBytes, fileSource } from '../../src/core/node/index.js';
import { backUp } from '../../src/server/integrations/backup/backup.js';
import { readInstallation } from '../../src/server/integrations/backup/installation.js';
import { startServer } from '../../src/server/start.js';
import { databaseSettings } from '../../tests/support/real-servers.js';
import { readCase, TEST_DATA } from '../accuracy/workspace.js';

const COUNTS = [100, 10_000, 1_000_000];
const TICKS_PER_SECOND = 100;

const folder = mkdtempSync(join(tmpdir(), 'varya-sizing-'));
const server = await startServer({ home: join(folder, 'home'), env: await databaseSettings() });
const { db, storage, config, presence } = server.services;
const owner = createClient({ server: server.url, token: presence.ownerToken, language: 'en' });
const { api } = owner;
const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);

/** Of the workers and their programs, which proc(5) adds to this process's once they have ended. */
function childCpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[13]) + Number(fields[14])) / TICKS_PER_SECOND;
}

async function resultBytes(): Promise<number> {
  let bytes = 0;
  for await (const { size } of storage.list('results')) bytes += size;
  return bytes;
}

const rowBytes = () =>
  readInstallation(config, ({ snapshot }) =>
    snapshot(async (state) => {
      let bytes = 0;
      for (const table of await state.tables())
        for await (const rows of state.batches(table))
          bytes += Buffer.byteLength(JSON.stringify(rows.map(Object.values)));
      return bytes;
    }),
  );

async function measureSample(name: string, readsFolder: string): Promise<Sample> {
  const bed = await api.files.attach(
    { name: 'targets.bed', kind: 'bed' },
    { file: await fileBytes(join(readCase(name), 'targets.bed')) },
  );
  const panel = await api.panels.create({ name, slug: randomUUID(), BEDFile: bed.id });
  const project = await api.projects.create({
    name,
    panel: panel.id,
    reference: { reference: join(readCase(name), 'ref.fa') },
  });
  const fastq = readdirSync(readsFolder)
    .filter((file) => file.endsWith('.fastq.gz'))
    .map((file) => join(readsFolder, file));
  const before = { cpu: childCpuSeconds(), results: await resultBytes(), rows: await rowBytes() };
  const files = await Promise.all(
    fastq.map(async (path) => new Uploader(owner).upload(await fileSource(path))),
  );
  const { id } = await api.samples.create({
    project_id: project.id,
    name: basename(name),
    file_ids: files.map((file) => file.id),
  });
  const { error } = await waitForTask(
    owner,
    (await api.analyses.start({ id, idempotency_key: randomUUID() })).task,
  );
  if (error) throw new Error(error.detail);
  const sample = await api.samples.get({ id });
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(2);
  printRow(
    name,
    megabytes(fastq.reduce((sum, path) => sum + statSync(path).size, 0)),
    sample.variants_count ?? 0,
    (childCpuSeconds() - before.cpu).toFixed(1),
    megabytes((await resultBytes()) - before.results),
    (((await rowBytes()) - before.rows) / 1000).toFixed(1),
  );
  return sample;
}

/** Copies of a sample's own row, which all show its result. */
async function growTo(count: number, { id }: Sample): Promise<void> {
  const row = await db.selectFrom('samples').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  const copied = Object.keys(row)
    .filter((column) => !['id', 'name', 'folded'].includes(column))
    .map((column) => sql.ref(column));
  // Or the copies would be each other's references, and the server would queue a copy number job for every one.
  await db.updateTable('analyses').set({ count_key: null }).execute();
  const { count: present } = await api.samples.list({ page_size: 1 });
  await sql`
    insert into samples (name, folded, ${sql.join(copied)})
    with recursive numbers (n) as (select ${sql.lit(present + 1)} union all select n + 1 from numbers where n < ${sql.lit(count)})
    select 'S' || n, 's' || n, ${sql.join(copied)} from numbers cross join samples where samples.id = ${id}`.execute(
    db,
  );
  await sql`analyze`.execute(db);
}

async function medianMs(work: () => Promise<unknown>, runs = 5): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    await work();
    times.push(performance.now() - startMs);
  }
  return Math.round(times.sort((a, b) => a - b)[runs >> 1]!);
}

try {
  await execa(join(TEST_DATA, 'tools/simulate'), [readCase('hg002_simulated'), join(folder, 'simulated')]);
  printRow('Case', 'FASTQ, MB', 'Variants', 'CPU, s', 'Results, MB', 'Rows, kB');
  await measureSample('na12878_brca1_grch38', readCase('na12878_brca1_grch38'));
  const sample = await measureSample('hg002_simulated', join(folder, 'simulated'));
  printRow(
    'Samples',
    'A page of samples, ms',
    'Search by name, ms',
    "A page of a sample's variants, ms",
    'Backup, ms',
  );
  for (const count of COUNTS) {
    await growTo(count, sample);
    printRow(
      count,
      await medianMs(() => api.samples.list()),
      await medianMs(() => api.samples.list({ search: 's77' })),
      await medianMs(() => api.variants.list({ sample_id: sample.id })),
      await medianMs(() => backUp(config, join(folder, `backup-${count}`)), 1),
    );
  }
} finally {
  await server.close();
  rmSync(folder, { recursive: true });
}
