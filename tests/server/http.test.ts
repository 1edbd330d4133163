import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { allEndpoints } from '../../src/core/contract/index.js';
import { scratch } from '../support/files.js';
import { ADMIN, isOnS3, testServer } from '../support/server.js';

let server;
beforeAll(
  async () =>
    void (server = await testServer({
      home: join(scratch(), 'new home'),
      env: { VARYA_PART_BYTES: '100', VARYA_ADMIN_PASSWORD: ADMIN.password },
    })),
);

const call = (path, { method = 'GET', body = undefined, headers = {} } = {}) =>
  fetch(`${server.url}/api/${path}`, {
    method,
    body,
    headers: {
      authorization: `Bearer ${server.owner.token}`,
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
  });
const post = async (path, input) =>
  (await call(path, { method: 'POST', body: JSON.stringify(input) })).json();

describe('the server', () => {
  it('describes every endpoint in its OpenAPI document, with no login', async () => {
    const { openapi, paths } = await (await fetch(`${server.url}/api/openapi.json`)).json();
    expect(openapi).toBe('3.1.0');
    expect(Object.values(paths).flatMap(Object.keys)).toHaveLength(allEndpoints().length);
    expect(paths['/api/samples/variants-ch/'].get.parameters.map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        'format',
        'project_id',
        'sample_id',
        'id',
        'calc_project_freq',
        'with_transcripts',
      ]),
    );
  });

  it('speaks Russian unless asked otherwise', async () => {
    const detail = async (language) =>
      (await (await call('panels/panels/9/', { headers: { 'accept-language': language } })).json()).detail;
    expect(await detail('de')).toBe('Панель 9 не найдена.');
    expect(await detail('en-GB,ru;q=0.5')).toBe('Panel 9 was not found.');
  });

  it.each([
    ['projects/projects/abc/', {}, 400],
    ['projects/projects/99999999999/', {}, 400],
    ['projects/projects/?page_size=1001', {}, 400],
    ['projects/projects/?search=%00', {}, 400],
    ['projects/projects/?search=%25_%5C&ordering=-samples_count', {}, 200],
    ['projects/projects/', { method: 'POST', body: '{"name":' }, 400],
    ['projects/projects/', { method: 'POST', body: '[1]' }, 400],
    ['projects/projects/', { method: 'POST', body: `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}` }, 400],
    ['nothing/here/', {}, 404],
  ])('answers odd request %# plainly', async (path, request, status) => {
    const response = await call(path, request);
    expect(response.status).toBe(status);
    expect(await response.json()).toBeTypeOf('object');
  });

  it('takes an upload by the three calls of the specification alone', async () => {
    const size = isOnS3 ? 11 * 1024 ** 2 : 250;
    const bytes = randomBytes(size);
    const { file, UploadId, Key } = await post('files/s3/start-multipart-upload/', {
      object_key: 'run/a_R1.fq.gz',
      size,
      upload_session: 's',
    });
    const upload = { upload_id: UploadId, object_key: Key };
    const { urls, chunk_size } = await post('files/s3/get-multipart-upload-urls/', { ...upload, size });
    const put = (url, body) => fetch(url, { method: 'PUT', body });
    const complete = (parts) => post('files/s3/complete-multipart-upload/', { ...upload, parts });
    const ofAnotherPart = urls[0].replace('/1/', '/2/').replace('partNumber=1', 'partNumber=2');
    expect((await put(ofAnotherPart, bytes.subarray(0, 100))).status).toBe(403);
    // A bucket takes a part of any size, which is then refused at the end.
    const short = await put(urls[0], bytes.subarray(0, 99));
    if (isOnS3)
      expect((await complete([{ PartNumber: 1, ETag: short.headers.get('etag') }])).code).toBe(
        'server:upload.partSize',
      );
    else expect(short.status).toBe(400);

    const parts = [];
    for (const [index, url] of urls.entries()) {
      const response = await put(url, bytes.subarray(index * chunk_size, (index + 1) * chunk_size));
      parts.push({ PartNumber: index + 1, ETag: response.headers.get('etag') });
    }
    expect((await complete(parts.slice(1))).code).toBe('server:upload.partMissing');
    for (const _repeat of [1, 2])
      expect((await complete(parts)).file).toMatchObject({
        id: file.id,
        status: 'uploaded',
        original_file_name: 'a_R1.fq.gz',
      });
    expect((await put(urls[0], randomBytes(100))).status).toBe(404);
    expect(Buffer.concat(await (await server.services.storage.read(Key)).toArray()).equals(bytes)).toBe(true);
  });

  it('grows the parts of a large file so that there are at most 10,000', async () => {
    const size = isOnS3 ? 500 * 1024 ** 3 : 90 * 1024 ** 2;
    const { UploadId, Key } = await post('files/s3/start-multipart-upload/', { object_key: 'g.fq.gz', size });
    const { urls, chunk_size } = await post('files/s3/get-multipart-upload-urls/', {
      upload_id: UploadId,
      object_key: Key,
      size,
    });
    expect(urls).toHaveLength(10_000);
    expect(urls.length * chunk_size).toBeGreaterThanOrEqual(size);
  });

  it('keeps no password or token that could be used, in a home that only its owner can read', async () => {
    const { accessToken } = await server.client().login(ADMIN.email, ADMIN.password);
    const { db } = server.services;
    const stored = JSON.stringify([
      await db.selectFrom('users').selectAll().execute(),
      await db.selectFrom('tokens').selectAll().execute(),
    ]);
    expect(stored).toContain('scrypt$');
    expect(stored).not.toContain(ADMIN.password);
    expect(stored).not.toContain(accessToken);
    expect(statSync(server.home).mode & 0o777).toBe(0o700);
  });
});

describe('a home', () => {
  it('has one server at a time', async () => {
    await expect(testServer({ home: server.home })).rejects.toThrow('Another server is using');
  });

  it('keeps sessions over a restart, and is refused if a newer version has migrated it', async () => {
    const first = await testServer();
    const { token } = await first.user();
    await first.close();
    const second = await testServer(first);
    expect((await second.client({ token }).api.accounts.me()).role).toBe('user');
    await sql`insert into migrations (name) values ('9999-future')`.execute(second.services.db);
    await second.close();
    await expect(testServer(first)).rejects.toThrow('newer Varya');
  });

  it('names a setting that is wrong', async () => {
    await expect(testServer({ env: { VARYA_ADMIN_PASSWORD: 'short' } })).rejects.toThrow(
      'VARYA_ADMIN_PASSWORD is wrong',
    );
  });
});
