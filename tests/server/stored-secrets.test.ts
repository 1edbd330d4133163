import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { backUp } from '../../src/server/integrations/backup/backup.js';
import { restore } from '../../src/server/integrations/backup/restore.js';
import { readConfig } from '../../src/server/platform/config.js';
import { digestOf } from '../../src/server/platform/digest.js';
import { bucketSettings, databaseSettings } from '../support/real-servers.js';
import { scratch } from '../support/files.js';
import { tableNames } from '../../src/server/platform/database/snapshot.js';
import { seal, unseal } from '../../src/server/laboratory/external-files/sealed-secret.js';
import { registerClinic } from '../support/clinic.js';
import { isOnS3, testServer } from '../support/server.js';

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
    ['plain text', 'one'],
  ])
    expect(() => unseal(text, key)).toThrow('another secret key');
});

/** A bucket in which every file has one byte. */
async function bucketHost() {
  const bucket = createServer((request, response) => {
    if (request.method === 'HEAD') response.setHeader('content-length', 1);
    response.end(request.url.includes('list-type') ? '<ListBucketResult/>' : 'x');
  });
  await once(bucket.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void bucket.close());
  return `127.0.0.1:${bucket.address().port}`;
}

it("an external storage's secret is in no table, and needs the server's key", async () => {
  const host = await bucketHost();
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

/** A stopped server whose storage, link and copy hold the secret as release 0.1.0 stored it. */
async function homeWithPlainSecret(secret) {
  const host = await bucketHost();
  const server = await testServer({ env: { VARYA_ALLOWED_HOSTS: host } });
  const { db } = server.services;
  const { storages } = server.owner.api;
  const keys = { access_key_id: 'TheKeysName', secret_access_key: secret };
  const storage = { type: 'S3', endpoint: `http://${host}`, bucket: 'runs', ...keys };
  const { id: storageId } = await storages.create({ name: 'Sequencer', storage });
  const link = await storages.saveAsLink({ storageId, path: 'a_R1.fq.gz' });
  const copy = await storages.copyFile({ storageId, path: 'b_R1.fq.gz' });
  await expect
    .poll(async () => (await storages.progress({ object_keys: [copy.object_key] }))[0].file.status, {
      timeout: 20_000,
    })
    .toBe('uploaded');

  const rowOf = (table) => db.selectFrom(table).selectAll().orderBy('id').executeTakeFirstOrThrow();
  const sealed = JSON.parse((await rowOf('external_storages')).address).secret_access_key;
  for (const [table, column] of [
    ['external_storages', 'address'],
    ['files', 'external'],
    ['jobs', 'payload'],
  ])
    await db
      .updateTable(table)
      .set(column, sql`replace(${sql.ref(column)}, ${sealed}, ${secret})`)
      .execute();
  const setFingerprint = ({ file }, how, from) =>
    db
      .updateTable('files')
      .set({ fingerprint: digestOf([how, storageId, from]) })
      .where('id', '=', file.id)
      .execute();
  await setFingerprint(link, 'link', JSON.parse((await rowOf('files')).external));
  await setFingerprint(copy, 'copy', JSON.parse((await rowOf('jobs')).payload).from);
  await db.deleteFrom('settings').where('name', '=', 'storage_secrets_sealed').execute();
  expect((await tablesWith(server, secret)).sort()).toEqual(['external_storages', 'files', 'jobs']);
  await server.close();
  return { home: server.home, env: server.env, storageId, link, copy };
}

async function restoredCopy({ home, env }) {
  const folder = join(scratch(), 'backup');
  await backUp(readConfig(home, env), folder);
  const storage = isOnS3 ? bucketSettings() : { VARYA_STORAGE_URL: '' };
  const place = { home: scratch(), env: { ...env, ...storage, ...(await databaseSettings()) } };
  await restore(readConfig(place.home, place.env), folder);
  return place;
}

it.each([
  ['an upgrade', ({ home, env }) => ({ home, env })],
  ['a restore', restoredCopy],
])('a secret that was stored as plain text is sealed at the first start after %s', async (_, placeOf) => {
  const old = await homeWithPlainSecret('TheSecret');
  const { storageId } = old;
  const server = await testServer(await placeOf(old));
  const { db, config } = server.services;
  expect(await tablesWith(server, 'TheSecret')).toEqual([]);
  for (const name of readdirSync(server.home).filter((name) => name.startsWith('varya.db')))
    expect(readFileSync(join(server.home, name)).includes('TheSecret'), name).toBe(false);
  const { address } = await db.selectFrom('external_storages').select('address').executeTakeFirstOrThrow();
  expect(unseal(JSON.parse(address).secret_access_key, config.VARYA_SECRET_KEY)).toBe('TheSecret');

  const { storages } = server.owner.api;
  expect((await storages.saveAsLink({ storageId, path: 'a_R1.fq.gz' })).file.id).toBe(old.link.file.id);
  expect((await storages.copyFile({ storageId, path: 'b_R1.fq.gz' })).file.id).toBe(old.copy.file.id);
});

it('later starts do not look for plain secrets again', async () => {
  const first = await testServer();
  const address = JSON.stringify({ type: 'S3', secret_access_key: 'Planted' });
  await first.services.db
    .insertInto('external_storages')
    .values({ owner_id: 1, name: 'S', address, created: '2026-01-01T00:00:00.000Z' })
    .execute();
  await first.close();
  const second = await testServer({ home: first.home, env: first.env });
  expect(await tablesWith(second, 'Planted')).toEqual(['external_storages']);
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
