import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { browserFileSource, Uploader } from '../../../src/core/index.js';
import { fileSource } from '../../../src/core/node/index.js';
import { readConfig } from '../../../src/server/platform/config.js';
import { openConfiguredStorage } from '../../../src/server/platform/storage/open.js';
import { newBucket } from '../../support/bucket.js';
import { varya } from '../../support/cli.js';
import { hurriedClock } from '../../support/clock.js';
import { scratch, scratchFile } from '../../support/files.js';
import { openGate } from '../../support/gate.js';
import { droppedConnection, tappedTransport } from '../../support/network.js';
import { bucketSettings, hasS3 } from '../../support/real-servers.js';
import { testServer, upload } from '../../support/server.js';

const MB = 1024 ** 2;
const partOf = ({ url }) => Number(new URL(url).searchParams.get('partNumber'));

describe.runIf(hasS3)('files in a real S3 server', () => {
  const bytes = randomBytes(11 * MB);
  let server, gate;
  beforeAll(async () => {
    const env = bucketSettings();
    gate = await openGate(env.VARYA_S3_ENDPOINT);
    server = await testServer({ env: { ...env, VARYA_S3_ENDPOINT: gate.url, VARYA_PART_BYTES: '1' } });
    return () => gate.close();
  });

  async function send(source, interfere = undefined) {
    const transport = tappedTransport(interfere);
    const client = server.client({ token: server.owner.token, transport, clock: hurriedClock() });
    const file = await new Uploader(client).upload(source);
    const stored = await buffer(await server.services.storage.read(file.object_key));
    expect(stored.equals(bytes)).toBe(true);
    return transport.requests.filter(({ method }) => method === 'PUT');
  }
  const newSource = () => fileSource(scratchFile('a_R1.fq.gz', bytes));
  /** Lets the first two parts arrive, and then fails. */
  async function interrupted(source) {
    const arrived = new Set();
    const attempt = send(source, async (request, pass) => {
      if (partOf(request) !== 3) return pass(request).finally(() => arrived.add(partOf(request)));
      await vi.waitUntil(() => arrived.has(1) && arrived.has(2), 60_000);
      return droppedConnection();
    });
    await expect(attempt).rejects.toThrow('a_R1.fq.gz');
  }

  it('go straight to the bucket in parts of 5 MiB, with no header that AWS would refuse as unsigned', async () => {
    const puts = await send(browserFileSource(new File([bytes], 'b_R1.fq.gz')));
    expect(puts.map(({ body }) => body.size).sort((a, b) => a - b)).toEqual([MB, 5 * MB, 5 * MB]);
    for (const { url, headers } of puts) {
      expect(new URL(url).origin).toBe(gate.url);
      expect(new URL(url).searchParams.get('X-Amz-SignedHeaders')).toBe('content-md5;host');
      expect(Object.keys(headers).sort()).toEqual(['content-md5', 'content-type']);
    }
  });

  it('have a part that was damaged on the way refused, and sent again', async () => {
    let isFirst = true;
    const puts = await send(await newSource(), (request, pass) => {
      if (partOf(request) !== 2 || !isFirst) return pass(request);
      isFirst = false;
      return pass({ ...request, body: new Blob([randomBytes(5 * MB)]) });
    });
    expect(puts.map(partOf).sort()).toEqual([1, 2, 2, 3]);
  });

  it('are resumed with only the missing part', async () => {
    const source = await newSource();
    await interrupted(source);
    expect((await send(source)).map(partOf)).toEqual([3]);
  });

  it('are sent anew if the bucket has dropped the unfinished upload', async () => {
    const source = await newSource();
    await interrupted(source);
    const { db, storage } = server.services;
    const row = await db
      .selectFrom('files')
      .selectAll()
      .where('status', '=', 'uploading')
      .executeTakeFirstOrThrow();
    await storage.abortUpload({ id: row.upload_id, key: row.storage_key });
    expect((await send(source)).map(partOf).sort()).toEqual([1, 2, 3]);
  });

  it('are stored whole when large or empty, read by range, and removed by prefix with their cached copies', async () => {
    const { storage } = server.services;
    const large = Buffer.concat([bytes, bytes]);
    for (const [key, content] of [
      ['r/1/large', large],
      ['r/1/empty', ''],
      ['r/10/other', 'x'],
    ])
      await storage.moveIn(key, scratchFile('f', content));
    const range = { start: 16 * MB - 5, end: 16 * MB + 4 };
    expect(await buffer(await storage.read('r/1/large', range))).toEqual(
      large.subarray(range.start, range.end + 1),
    );
    const copy = await storage.localPath('r/1/large');
    expect(readFileSync(copy).equals(large)).toBe(true);
    expect(readFileSync(await storage.localPath('r/1/empty'))).toHaveLength(0);

    await storage.remove('r/1');
    expect([await storage.size('r/1/large'), await storage.size('r/10/other'), existsSync(copy)]).toEqual([
      null,
      1,
      false,
    ]);
    await expect(storage.read('r/1/large')).rejects.toMatchObject({ code: 'ENOENT' });
  });

  it.each(['unreachable', 'full'])(
    'make a request fail as one to repeat, and a job wait, while the bucket is %s',
    async (state) => {
      const patient = await openConfiguredStorage(readConfig(scratch(), server.env), { isPatient: true });
      gate.set(state);
      onTestFinished(() => gate.set('open'));
      const storing = patient.moveIn(state, scratchFile('f', 'kept'));
      const file = new Blob(['chr1\t1\t2\n']);
      await expect(
        server.owner.api.files.attach({ name: 'a.bed', kind: 'bed' }, { file }),
      ).rejects.toMatchObject({ status: 503 });
      const ready = await fetch(`${server.url}/api/health/ready/`);
      expect(ready.status).toBe(state === 'full' ? 200 : 503);
      gate.set('open');
      await storing;
      expect(await patient.size(state)).toBe(4);
      patient.close();
    },
  );

  it('are sent to the public endpoint, as through a tunnel, and the dashboard may connect there', async () => {
    const tunnelled = await testServer({ env: { ...bucketSettings(), VARYA_S3_PUBLIC_ENDPOINT: gate.url } });
    const transport = tappedTransport();
    await upload(
      tunnelled.client({ token: tunnelled.owner.token, transport }),
      scratchFile('c_R1.fq.gz', 'x'),
    );
    expect(new URL(transport.requests.find(({ method }) => method === 'PUT').url).origin).toBe(gate.url);
    expect((await fetch(tunnelled.url)).headers.get('content-security-policy')).toContain(
      `connect-src 'self' blob: data: ${gate.url};`,
    );
  });

  it('need the right keys, and the storage that the database has always had', async () => {
    await expect(
      testServer({ env: { ...bucketSettings(), VARYA_S3_SECRET_ACCESS_KEY: 'wrong' } }),
    ).rejects.toThrow('Check its name, the region and the keys');
    const first = await testServer({ env: { VARYA_STORAGE_URL: `file://${join(scratch(), 'files')}` } });
    await first.close();
    await expect(
      testServer({ home: first.home, env: { ...first.env, ...bucketSettings() } }),
    ).rejects.toThrow("is not this database's");
  });

  it("have the bucket's CORS rule checked as a browser would meet it", async () => {
    const [good, hiding] = [await newBucket(), await newBucket()];
    const origin = 'https://varya.example.org';
    await good.allow(origin);
    await hiding.allow(origin, { ExposeHeaders: ['Date'] });
    const { owner } = await testServer({ env: { ...good.env, VARYA_PUBLIC_URL: origin } });
    const check = owner.api.system.checkStorage;
    expect(await check()).toEqual({ kind: 's3', fault: null });
    expect((await check({ origin: 'https://other.example.org' })).fault).toContain(
      'Allow the origin https://other.example.org',
    );
    const { exitCode, stdout } = await varya(
      ['doctor', '--json'],
      await testServer({ env: { ...hiding.env, VARYA_PUBLIC_URL: origin } }),
    );
    expect([exitCode, JSON.parse(stdout).find(({ area }) => area === 'storage')]).toMatchObject([
      1,
      { status: 'fail', detail: expect.stringContaining('hides the ETag') },
    ]);
  });
});
