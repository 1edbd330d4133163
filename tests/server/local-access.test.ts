import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { request } from 'undici';
import { beforeAll, describe, expect, it } from 'vitest';
import { scratch } from '../support/files.js';
import { testServer } from '../support/server.js';

const NOBODY = 65_534;
const modeOf = (path) => statSync(path).mode & 0o7777;

let server, parent;
beforeAll(async () => {
  parent = scratch();
  mkdirSync(join(parent, 'home'));
  for (const folder of [parent, join(parent, 'home')]) chmodSync(folder, 0o755);
  server = await testServer({ home: join(parent, 'home') });
});

async function ask(path, options = {}) {
  const { statusCode, headers, body } = await request(server.url + path, options);
  await body.dump();
  return { status: statusCode, headers };
}

describe('a home', () => {
  it('that was made beforehand is closed to other users', () => {
    expect([modeOf(server.home), modeOf(join(server.home, 'server.json'))]).toEqual([0o700, 0o600]);
  });

  it("is refused in a folder that is everyone's, which is left as it was", async () => {
    const home = scratch();
    chmodSync(home, 0o1777);
    await expect(testServer({ home })).rejects.toThrow('is open to other users');
    expect([modeOf(home), readdirSync(home)]).toEqual([0o1777, []]);
  });

  it.runIf(process.getuid() === 0)('cannot be read by another user of the system', async () => {
    const list = (path) => execa('ls', [path], { uid: NOBODY, gid: NOBODY, cwd: parent, reject: false });
    expect((await list(parent)).stdout).toBe('home');
    for (const name of ['', ...readdirSync(server.home)])
      expect((await list(join(server.home, name))).failed, name).toBe(true);
  });
});

describe('the access without a login', () => {
  it("needs the home's token: coming from this machine, or from the server's own page, gives nothing", async () => {
    const { token } = server.owner;
    for (const [path, headers] of [
      ['', {}],
      ['', { origin: server.url, 'sec-fetch-site': 'same-origin' }],
      ['', { cookie: `token=${token}` }],
      [`?token=${token}&access_token=${token}`, {}],
    ])
      expect((await ask(`/api/users/me/${path}`, { headers })).status).toBe(401);
    expect((await ask('/api/users/me/', { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  });

  it("lets another site's page read no reply, and sets no cookie for it to ride on", async () => {
    const origin = 'https://other.example';
    const preflight = { origin, 'access-control-request-method': 'POST' };
    for (const { headers } of [
      await ask('/api/users/me/', { headers: { origin, authorization: `Bearer ${server.owner.token}` } }),
      await ask('/api/setups/public/', { headers: { origin } }),
      await ask('/api/projects/projects/', { method: 'OPTIONS', headers: preflight }),
    ])
      expect(Object.keys(headers).filter((name) => /^(access-control|set-cookie)/.test(name))).toEqual([]);
  });

  it('takes no form, which a page may send anywhere unasked', async () => {
    const body = JSON.stringify({ email: 'a@example.org' });
    for (const type of ['text/plain', 'application/x-www-form-urlencoded', 'multipart/form-data']) {
      const options = { method: 'POST', body, headers: { 'content-type': type } };
      expect((await ask('/api/users/reset-password/', options)).status, type).toBe(400);
    }
  });
});

describe('the content security policy', () => {
  it('lets a page run only its own scripts, reach no other host, and be framed by nobody', async () => {
    for (const path of ['/', '/index.html', '/projects/1']) {
      const policy = (await ask(path)).headers['content-security-policy'].split('; ');
      expect(policy).toEqual(
        expect.arrayContaining(["default-src 'self'", 'object-src blob:', "frame-ancestors 'none'"]),
      );
      expect(policy.join()).not.toMatch(/script-src|https?:(?!\/\/127)|\*|eval/);
    }
  });

  it('lets a reply of the API load nothing', async () => {
    for (const path of ['/api/health/', '/api/users/me/', '/api/nothing/'])
      expect((await ask(path)).headers).toMatchObject({
        'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
        'x-content-type-options': 'nosniff',
      });
  });
});
