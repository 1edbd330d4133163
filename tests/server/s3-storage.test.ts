import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { beforeAll, describe, expect, it } from 'vitest';
import { waitForCopies } from '../../src/core/index.js';
import { newBucket } from '../support/bucket.js';
import { hurriedClock } from '../support/clock.js';
import { scratch, scratchFile } from '../support/files.js';
import { bucketSettings, hasS3 } from '../support/real-servers.js';
import { testServer } from '../support/server.js';

describe.runIf(hasS3)('an external bucket on a real S3 server', () => {
  const bytes = randomBytes(200_000);
  let server, user, storage;
  beforeAll(async () => {
    const { Bucket, env, s3 } = await newBucket();
    const endpoint = env.VARYA_S3_ENDPOINT;
    const keys = {
      access_key_id: env.VARYA_S3_ACCESS_KEY_ID,
      secret_access_key: env.VARYA_S3_SECRET_ACCESS_KEY,
    };
    for (const Key of ['lab/run 1/Образец_R1.fq.gz', 'other/private_R1.fq.gz'])
      await s3.send(new PutObjectCommand({ Bucket, Key, Body: bytes }));
    server = await testServer({ env: { VARYA_ALLOWED_HOSTS: new URL(endpoint).host } });
    user = server.client({ token: (await server.user()).token, clock: hurriedClock() });
    storage = { type: 'S3', endpoint, bucket: Bucket, base_path: 'lab', ...keys };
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
      storage.secret_access_key,
    );
  });
});

it.runIf(hasS3)(
  "a server on a bucket keeps the rest of the home's cache when it fetches a file",
  async () => {
    const home = scratch();
    const index = scratchFile('cache/indexed/genome/data.gz', 'slow to build', home);
    const { storage } = (await testServer({ home, env: bucketSettings() })).services;
    await storage.copyIn('attachments/one', scratchFile('one', 'stored'));
    expect(readFileSync(await storage.localPath('attachments/one'), 'utf8')).toBe('stored');
    expect(existsSync(index)).toBe(true);
  },
);
