import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { request as httpRequest, createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { sql } from 'kysely';
import { Agent, request } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../../src/core/node/index.js';
import { findProgram } from '../../src/pipeline/programs/locate.js';
import { readConfig, SETTING_NAMES } from '../../src/server/platform/config.js';
import { configurationWarnings } from '../../src/server/platform/home/warnings.js';
import { ROOT, scratch, scratchFile } from '../support/files.js';
import { freePort } from '../support/real-servers.js';
import { ServerProcess } from '../support/server-process.js';
import { ADMIN, registerDemo, testServer, upload } from '../support/server.js';

const EMBEDDED = { VARYA_DATABASE_URL: '', VARYA_STORAGE_URL: '' };

describe('the configuration', () => {
  it('has every setting in the manual, and no other', () => {
    const manual = readFileSync(join(ROOT, 'docs/administer/settings.md'), 'utf8');
    const documented = [...manual.matchAll(/^\| `(VARYA_\w+)`/gm)].map(([, name]) => name);
    expect(documented.sort()).toEqual([...SETTING_NAMES].sort());
  });

  it("comes from the home's file, under the environment, and a misspelt name there is refused", () => {
    const home = scratch();
    scratchFile('varya.env', '# cores\nVARYA_CORES=3\nVARYA_MAIL_FROM="Lab <a@example.org>"\n', home);
    expect(readConfig(home, { VARYA_CORES: '5' })).toMatchObject({
      VARYA_CORES: 5,
      VARYA_MAIL_FROM: 'Lab <a@example.org>',
    });
    scratchFile('varya.env', 'VARYA_DATABSE_URL=postgres://db/varya\n', home);
    expect(() => readConfig(home, {})).toThrow('VARYA_DATABSE_URL, which is no setting');
  });

  it.each([
    [{ VARYA_STORAGE_URL: 'https://bucket' }, 'Give s3://bucket'],
    [{ VARYA_STORAGE_URL: 's3://bucket' }, 'also needs VARYA_S3_ACCESS_KEY_ID'],
    [{ VARYA_TLS_CERT: '/cert.pem' }, 'also needs VARYA_TLS_KEY'],
    [{ VARYA_EXECUTOR: 'pbs' }, 'local, slurm'],
    [{ VARYA_TRUSTED_PROXIES: 'all' }, 'VARYA_TRUSTED_PROXIES'],
  ])('refuses %j', (env, text) => expect(() => readConfig(scratch(), env)).toThrow(text));

  it('warns of an embedded database on NFS, and of a network without TLS', async () => {
    // No NFS can be mounted here; this is what statfs(2) says of one.
    const onNfs = async () => ({ type: 0x6969 });
    const warnings = async (env, inspect) =>
      (await configurationWarnings(readConfig(scratch(), env), inspect)).map(({ key }) => key);
    expect(await warnings({}, onNfs)).toEqual(['server:home.onNetwork']);
    expect(await warnings({ VARYA_DATABASE_URL: 'postgres://db/varya' }, onNfs)).toEqual([]);
    expect(await warnings({ VARYA_HOST: '0.0.0.0' })).toEqual(['server:home.unencrypted']);
  });
});

it('is ready only while its storage is there, and says so in its metrics', async () => {
  const port = await freePort();
  const server = await testServer({ env: { ...EMBEDDED, VARYA_METRICS_PORT: String(port) } });
  const metrics = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(await server.client().api.system.ready()).toEqual({ status: 'ready' });
  await expect(server.owner.api.samples.get({ id: 77 })).rejects.toMatchObject({ status: 404 });
  const job = {
    uuid: randomUUID(),
    kind: 'export',
    payload: '{}',
    threads: 0,
    attempt: 1,
    cancel_requested: 0,
    created: '',
  };
  await server.services.db
    .insertInto('jobs')
    .values({ ...job, user_id: 1, status: 'error' })
    .execute();
  const text = await metrics();
  expect(text).toMatch(/^varya_jobs{kind="export",status="error"} 1$/m);
  expect(text).toMatch(/^varya_ready 1$/m);
  expect(text).toMatch(/^varya_oldest_waiting_job_seconds 0$/m);
  expect(text).toContain('_count{method="GET",route="/api/samples/samples/:id/",status="404"} 1');

  rmSync(join(server.home, 'storage'), { recursive: true });
  await expect(server.client().api.system.ready()).rejects.toMatchObject({ status: 503 });
  expect((await server.client().api.system.health()).status).toBe('ok');
  expect(await metrics()).toMatch(/^varya_ready 0$/m);
});

it('logs JSON with no token, signature or patient, even of a failed query', async () => {
  const logFile = join(scratch(), 'log');
  const server = await testServer({ env: { VARYA_LOG_LEVEL: 'info' }, logFile });
  const user = await server.user();
  await registerDemo(server);
  const { id: project_id } = await user.api.projects.create({ name: 'Ivanova family' });
  await user.api.samples.create({ project_id, name: 'Ivanova', full_name: 'Ivanova Anna' });
  await user.api.samples.list({ search: 'Ivanova' });
  await upload(user, scratchFile('Ivanova_R1.fq.gz', 'x'));
  await sql`alter table samples rename column patient to "Ivanova"`.execute(server.services.db);
  await expect(user.api.samples.create({ project_id, name: 'Ivanova 2' })).rejects.toMatchObject({
    status: 500,
  });
  const failures = [
    () => JSON.parse('{"full_name": Ivanova}'),
    () =>
      sql`insert into organizations (name, folded, created) select 'a', 'Ivanova', '' union all select 'b', 'Ivanova', ''`.execute(
        server.services.db,
      ),
  ];
  for (const failure of failures)
    await Promise.resolve()
      .then(failure)
      .catch((err) => server.services.log.error({ err }, 'Provoked'));
  await vi.waitUntil(() => readFileSync(logFile, 'utf8').split('Provoked').length === 3, 60_000);

  const text = readFileSync(logFile, 'utf8');
  const lines = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ method: 'GET', route: '/api/samples/samples/', status: 200 }),
  );
  expect(lines.find(({ msg }) => msg === 'Request failed').err.stack).toContain('at ');
  for (const secret of ['ivanova', user.token, user.email, 'signature'])
    expect(text.toLowerCase()).not.toContain(secret.toLowerCase());
});

it('answers the requests under way before it stops, and takes no new ones', async () => {
  const server = await testServer();
  const sending = httpRequest(`${server.url}/api/users/organizations/`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${server.owner.token}`,
      'content-type': 'application/json',
      expect: '100-continue',
    },
  });
  await once(sending, 'continue');
  const closed = server.close();
  await vi.waitUntil(async () => (await fetch(`${server.url}/api/health/ready/`)).status === 503, 60_000);
  const [response] = await once(sending.end('{"name": "Last"}'), 'response');
  expect(await json(response)).toMatchObject({ name: 'Last' });
  await closed;
});

it.runIf(findProgram('openssl'))(
  'serves TLS on the address of --host, and ends cleanly on SIGTERM',
  async () => {
    const [home, host] = [scratch(), '127.0.0.2'];
    const [cert, key] = [join(home, 'cert.pem'), join(home, 'key.pem')];
    await execa('openssl', [
      ...[
        'req',
        '-x509',
        '-newkey',
        'ec',
        '-pkeyopt',
        'ec_paramgen_curve:P-256',
        '-nodes',
        '-subj',
        '/CN=varya',
      ],
      ...['-addext', `subjectAltName=IP:${host}`, '-keyout', key, '-out', cert],
    ]);
    const server = new ServerProcess(home, { VARYA_TLS_CERT: cert, VARYA_TLS_KEY: key }, [
      '--host',
      host,
      '--port',
      '0',
    ]);
    onTestFinished(() => server.stop('SIGKILL'));
    await server.start();
    expect(server.url).toMatch(/^https:\/\/127\.0\.0\.2:/);

    const owner = await server.owner();
    const { UploadId, Key } = await owner.api.uploads.start({ object_key: 'a_R1.fq.gz', size: 1 });
    const { body } = await request(`${server.url}/api/files/s3/get-multipart-upload-urls/`, {
      method: 'POST',
      headers: { authorization: `Bearer ${owner.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ upload_id: UploadId, object_key: Key, size: 1 }),
      dispatcher: new Agent({ connect: { ca: readFileSync(cert) } }),
    });
    expect(new URL((await body.json()).urls[0]).origin).toBe(server.url);
    expect(await server.stop('SIGTERM')).toBe(0);
  },
);

describe('behind a proxy', () => {
  it.each([
    ['127.0.0.1', '203.0.113.7'],
    ['', '127.0.0.1'],
  ])('trusting "%s", a login is from %s', async (proxies, ip) => {
    const server = await testServer({ env: { VARYA_TRUSTED_PROXIES: proxies } });
    await fetch(`${server.url}/api/users/login/`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'x-forwarded-for': '203.0.113.7' },
      body: JSON.stringify({ email: ADMIN.email, password: randomUUID() }),
    });
    expect(JSON.stringify(await server.owner.api.audit.list())).toContain(`"ip":"${ip}"`);
  });

  it('or a tunnel on another port, an upload stays within it', async () => {
    const server = await testServer({ env: EMBEDDED });
    const methods = [];
    const tunnel = createServer((incoming, response) => {
      const { method, headers } = incoming;
      methods.push(method);
      incoming.pipe(
        httpRequest(server.url + incoming.url, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        ),
      );
    });
    await once(tunnel.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => tunnel.close().closeAllConnections());
    await upload(
      createClient({ server: `http://127.0.0.1:${tunnel.address().port}`, token: server.owner.token }),
      scratchFile('a_R1.fq.gz', 'x'),
    );
    expect(methods).toContain('PUT');
  });
});
