import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { waitForCopies } from '../../src/core/index.js';
import { hurriedClock } from '../support/clock.js';
import { scratch, scratchFile } from '../support/files.js';
import { analyse, demo, plantedVcf, registerDemo, testServer } from '../support/server.js';
import { PUBLIC_KEY, yandexDisk } from '../support/yandex.js';

const reads = () => randomBytes(300_000);
const remote = Object.fromEntries(
  ['a', 'b', 'c', 'd', 'Образец & co'].map((name) => [`/run/${name}_R1.fastq.gz`, reads()]),
);
const allowed = scratch();
let server, disk, user, patient, project;

beforeAll(async () => {
  remote['/calls/planted.vcf'] = readFileSync(await plantedVcf());
  disk = await yandexDisk(remote);
  const env = {
    VARYA_ALLOWED_FOLDERS: allowed,
    VARYA_ALLOWED_HOSTS: disk.host,
    VARYA_YANDEX_API_URL: disk.apiUrl,
  };
  server = await testServer({ env, clock: hurriedClock() });
  await registerDemo(server);
  user = await server.user();
  patient = server.client({ token: user.token, clock: hurriedClock() });
  project = await user.api.projects.create({ name: 'External' });
});

async function copied({ object_key }) {
  const [file] = await waitForCopies(patient, [object_key]);
  return readFileSync(await server.services.storage.localPath(file.object_key));
}

async function variantsThroughLink(storageId, path) {
  const { file } = await user.api.storages.saveAsLink({ storageId, path });
  const sample = await user.api.samples.create({
    project_id: project.id,
    name: `link ${storageId}`,
    imported: { file_id: file.id },
  });
  return { file, sample: await analyse(user, sample) };
}

describe('a server folder', () => {
  const base_path = join(allowed, 'runs');
  let storageId;
  beforeAll(async () => {
    mkdirSync(join(base_path, 'run1'), { recursive: true });
    scratchFile('run1/x_R1.fq.gz', remote['/run/a_R1.fastq.gz'], base_path);
    copyFileSync(await plantedVcf(), join(base_path, 'planted.vcf'));
    symlinkSync(scratchFile('secret_R1.fq.gz', 'secret', allowed), join(base_path, 'escape_R1.fq.gz'));
    symlinkSync(allowed, join(base_path, 'up'));
    ({ id: storageId } = await server.owner.api.storages.create({
      name: 'Runs',
      storage: { type: 'FOLDER', base_path },
      users: [user.id],
    }));
  });

  it('is added only by an administrator, within the allowed folders, for chosen users', async () => {
    const add = ({ api }, path) =>
      api.storages.create({ name: 'x', storage: { type: 'FOLDER', base_path: path } });
    await expect(add(user, base_path)).rejects.toThrow('Only an administrator');
    await expect(add(server.owner, server.home)).rejects.toThrow('VARYA_ALLOWED_FOLDERS');
    await expect((await server.user()).api.storages.browse({ storageId })).rejects.toMatchObject({
      status: 404,
    });
  });

  it('is not opened again to a removed user by a stale list', async () => {
    const { storages } = server.owner.api;
    const seen = { users: [user.id] };
    const { id } = await storages.create({ name: 'Old', storage: { type: 'FOLDER', base_path }, ...seen });
    await storages.update({ storageId: id, users: [] });
    expect(await storages.update({ storageId: id, users: [user.id, 1], was: seen })).toMatchObject({
      users: [1],
    });
    await storages.remove({ storageId: id });
  });

  it('cannot be left by a path or a symlink', async () => {
    expect((await user.api.storages.browse({ storageId })).results.map(({ name }) => name)).toEqual([
      'run1',
      'planted.vcf',
    ]);
    for (const path of [
      '../secret_R1.fq.gz',
      'escape_R1.fq.gz',
      'up/secret_R1.fq.gz',
      join(allowed, 'secret_R1.fq.gz'),
    ]) {
      await expect(user.api.storages.copyFile({ storageId, path }), path).rejects.toMatchObject({
        status: 400,
      });
    }
  });

  it('has a file copied once, with its progress asked for every 3 s', async () => {
    const copy = () =>
      user.api.storages.copyFile({ storageId, path: '/run1/x_R1.fq.gz', size: 300_000, upload_session: 's' });
    const started = await copy();
    expect((await copied(started)).equals(remote['/run/a_R1.fastq.gz'])).toBe(true);
    expect((await copy()).file.id).toBe(started.file.id);
    expect(await user.api.storages.progress({ object_keys: [started.object_key] })).toMatchObject([
      { downloaded_chunks: 1, total_chunks: 1, file: { status: 'uploaded', client_size: 300_000 } },
    ]);
    expect(patient.clock.waits.every((ms) => ms === 3000)).toBe(true);
  });

  it('has a linked file analysed where it lies, until the storage is removed', async () => {
    const { file, sample } = await variantsThroughLink(storageId, 'planted.vcf');
    expect([file.is_link, sample.variants_count]).toEqual([true, (await demo()).samples[0].planted.length]);
    await server.owner.api.storages.update({ storageId, users: [] });
    await expect(analyse(user, sample, { force: true })).rejects.toThrow('may no longer use');
    await server.owner.api.storages.remove({ storageId });
    await expect(analyse(user, sample, { force: true })).rejects.toThrow('has been deleted');
  });
});

describe('a Yandex Disk public link', () => {
  const storage = { type: 'YANDEX_PUBLIC', base_path: '/run', public_key: PUBLIC_KEY };
  const copy = async (name) =>
    copied(await user.api.storages.copyFromLink({ file: `${name}_R1.fastq.gz`, storage }));
  beforeEach(
    () =>
      void Object.assign(disk.behaviour, {
        dropAfterBytes: 0,
        ignoresRange: false,
        redirectHost: '',
        status: 0,
        isDamaged: false,
        ranges: [],
      }),
  );

  it('is listed page by page', async () => {
    expect((await user.api.storages.browseLink({ storage })).count).toBe(5);
    await expect(
      user.api.storages.browseLink({ storage: { ...storage, public_key: 'other' } }),
    ).rejects.toThrow('was not found');
    disk.behaviour.status = 429;
    await expect(user.api.storages.browseLink({ storage })).rejects.toThrow('download limit');
  });

  it('is copied over dropped connections from where they broke', async () => {
    disk.behaviour.dropAfterBytes = 120_000;
    expect((await copy('Образец & co')).equals(remote['/run/Образец & co_R1.fastq.gz'])).toBe(true);
    expect(disk.behaviour.ranges.at(-1)).toBeGreaterThan(0);
  });

  it.each([
    ['a', { dropAfterBytes: 120_000, ignoresRange: true }, 'cannot continue from the middle'],
    ['b', { isDamaged: true }, "does not match the storage's checksum"],
    ['c', () => ({ redirectHost: new URL(server.url).host }), 'may not connect to 127.0.0.1'],
  ])('fails the copy of %s rather than keep a wrong file', async (name, behaviour, message) => {
    Object.assign(disk.behaviour, typeof behaviour === 'function' ? behaviour() : behaviour);
    await expect(copy(name)).rejects.toThrow(message);
  });

  it('can be saved, and a file of it analysed as a link', async () => {
    const { id } = await user.api.storages.create({ name: 'Disk', storage: { ...storage, base_path: '' } });
    expect((await variantsThroughLink(id, 'calls/planted.vcf')).sample.task.status).toBe('done');
  });
});

describe('a bucket', () => {
  it('is refused on a host that is not allowed', async () => {
    const storage = {
      type: 'S3',
      endpoint: server.url,
      bucket: 'reads',
      access_key_id: 'a',
      secret_access_key: 'b',
    };
    await expect(user.api.storages.create({ name: 'S3', storage })).rejects.toThrow('VARYA_ALLOWED_HOSTS');
  });
});
