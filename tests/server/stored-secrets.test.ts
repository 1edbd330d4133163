import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { tableNames } from '../../src/server/platform/database/snapshot.js';
import { seal, unseal } from '../../src/server/laboratory/external-files/sealed-secret.js';
import { registerClinic } from '../support/clinic.js';
import { testServer } from '../support/server.js';

/** The tables in which a text stands. */
async function tablesWith({ services: { db, config } }, text) {
  const found = [];
  for (const table of await tableNames(db, config.VARYA_DATABASE_URL ? 'postgres' : 'sqlite')) {
    const { rows } = await sql`select * from ${sql.table(table)}`.execute(db);
    if (JSON.stringify(rows).toLowerCase().includes(text.toLowerCase())) found.push(table);
  }
  return found;
}

it('a sealed secret opens only whole, and with its own key', () => {
  const sealed = seal('ключ', 'one');
  expect([unseal(sealed, 'one'), seal('ключ', 'one') === sealed]).toEqual(['ключ', false]);
  for (const [text, key] of [
    [sealed, 'other'],
    [sealed.slice(0, -2), 'one'],
    ['sealed:', 'one'],
  ])
    expect(() => unseal(text, key)).toThrow('another secret key');
});

it("an external storage's secret is in no table, and needs the server's key", async () => {
  const bucket = createServer((request, response) =>
    response.end(request.url.includes('list-type') ? '<ListBucketResult/>' : 'x'),
  );
  bucket.prependListener(
    'request',
    ({ method }, response) => method === 'HEAD' && response.setHeader('content-length', 1),
  );
  await once(bucket.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void bucket.close());
  const host = `127.0.0.1:${bucket.address().port}`;
  const first = await testServer({ env: { VARYA_ALLOWED_HOSTS: host } });
  const keys = { access_key_id: 'TheKeysName', secret_access_key: 'TheSecret' };
  const storage = { type: 'S3', endpoint: `http://${host}`, bucket: 'runs', ...keys };
  const { id: storageId } = await first.owner.api.storages.create({ name: 'Sequencer', storage });
  await first.owner.api.storages.saveAsLink({ storageId, path: 'a_R1.fq.gz' });
  expect(await tablesWith(first, keys.access_key_id)).toEqual(
    expect.arrayContaining(['external_storages', 'files']),
  );
  expect(await tablesWith(first, keys.secret_access_key)).toEqual([]);
  await first.close();

  const browseWith = async (VARYA_SECRET_KEY) => {
    const server = await testServer({ home: first.home, env: { ...first.env, VARYA_SECRET_KEY } });
    return server.owner.api.storages.browse({ storageId }).finally(() => server.close());
  };
  await expect(browseWith('x'.repeat(32))).rejects.toThrow('Set VARYA_SECRET_KEY to the earlier one');
  expect((await browseWith(readFileSync(join(first.home, 'secret.key'), 'utf8'))).count).toBe(0);
});

it("a purge takes the patient's fields out of every table, and leaves who did what in the trail", async () => {
  const server = await testServer();
  await registerClinic(server);
  const { projects, samples, trash, audit } = server.owner.api;
  const project = await projects.create({ name: 'P' });
  const { id } = await samples.create({ project_id: project.id, name: 'S1', full_name: 'Zarubina' });
  const other = await samples.create({ project_id: project.id, name: 'S2', full_name: 'Kept' });
  await samples.update({ id, diagnosis: 'Zarubina syndrome' });
  const changes = async (sample_id) =>
    (await audit.list({ sample_id, action: ['changed'], ordering: 'id' })).results.map(
      ({ details }) => details,
    );
  expect(await changes(id)).toMatchObject([
    { full_name: 'Zarubina' },
    { id, diagnosis: 'Zarubina syndrome' },
  ]);

  await trash.deleteSample({ id });
  await trash.purge({ kind: 'samples', ids: [id] });
  expect(await tablesWith(server, 'Zarubina')).toEqual([]);
  expect(await changes(id)).toEqual([{ project_id: project.id }, { id }]);
  expect(await changes(other.id)).toMatchObject([{ full_name: 'Kept' }]);
});
