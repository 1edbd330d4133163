import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { waitForCopies } from '../../src/core/index.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { hurriedClock } from '../support/clock.js';
import { scratch, scratchFile } from '../support/files.js';
import { testServer } from '../support/server.js';

const weed = findProgram('weed');
const KEYS = { access_key_id: 'reader', secret_access_key: 'a-secret-of-the-bucket' };

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

// Needs SeaweedFS's `weed` on the PATH, which CI installs.
describe.runIf(weed)('a bucket on a real S3 server', () => {
  const bytes = randomBytes(200_000);
  let s3Server, server, user, storage;
  beforeAll(async () => {
    const ports = await freePorts(8);
    const flags = ['master', 'volume', 'filer', 's3'].flatMap((part, index) => [
      `-${part}.port=${ports[index]}`,
      `-${part}.port.grpc=${ports[index + 4]}`,
    ]);
    const credentials = [{ accessKey: KEYS.access_key_id, secretKey: KEYS.secret_access_key }];
    const identities = scratchFile(
      's3.json',
      JSON.stringify({
        identities: [{ name: 'lab', credentials, actions: ['Admin', 'Read', 'List', 'Write'] }],
      }),
    );
    const loopback = [
      '-ip=127.0.0.1',
      '-ip.bind=127.0.0.1',
      '-s3.ip.bind=127.0.0.1',
      '-master.telemetry=false',
      '-s3.port.iceberg=0',
    ];
    const options = { reject: false, cwd: scratch(), stdio: 'ignore' };
    s3Server = execa(
      weed,
      [
        'server',
        '-s3',
        '-dir=.',
        `-s3.config=${identities}`,
        '-master.volumeSizeLimitMB=64',
        ...loopback,
        ...flags,
      ],
      options,
    );

    const endpoint = `http://127.0.0.1:${ports[3]}`;
    const s3 = new S3Client({
      endpoint,
      region: 'us-east-1',
      forcePathStyle: true,
      credentials: { accessKeyId: KEYS.access_key_id, secretAccessKey: KEYS.secret_access_key },
    });
    await vi.waitFor(() => s3.send(new CreateBucketCommand({ Bucket: 'reads' })), {
      timeout: 90_000,
      interval: 500,
    });
    for (const Key of ['lab/run 1/Образец_R1.fq.gz', 'other/private_R1.fq.gz'])
      await s3.send(new PutObjectCommand({ Bucket: 'reads', Key, Body: bytes }));
    server = await testServer({ env: { VARYA_ALLOWED_HOSTS: new URL(endpoint).host } });
    user = server.client({ token: (await server.user()).token, clock: hurriedClock() });
    storage = { type: 'S3', endpoint, bucket: 'reads', base_path: 'lab', ...KEYS };
  });
  afterAll(async () => {
    s3Server.kill('SIGKILL');
    await s3Server;
  });

  it('is browsed and copied from, within its prefix, and its secret is never shown', async () => {
    const { storages } = user.api;
    await expect(
      storages.create({ name: 'S3', storage: { ...storage, secret_access_key: 'wrong' } }),
    ).rejects.toThrow('Check the keys');
    const { id: storageId } = await storages.create({ name: 'S3', storage });
    expect((await storages.browse({ storageId })).results).toEqual([
      { name: 'run 1', path: 'run 1', is_folder: true, size: null },
    ]);
    const [{ path, size }] = (await storages.browse({ storageId, path: 'run 1' })).results;
    const [file] = await waitForCopies(user, [
      (await storages.copyFile({ storageId, path, size })).object_key,
    ]);
    expect(readFileSync(await server.services.storage.localPath(file.object_key)).equals(bytes)).toBe(true);
    await expect(storages.copyFile({ storageId, path: '../other/private_R1.fq.gz' })).rejects.toThrow(
      'leads outside',
    );
    expect(JSON.stringify([await storages.list(), await server.owner.api.audit.list()])).not.toContain(
      KEYS.secret_access_key,
    );
  });
});
