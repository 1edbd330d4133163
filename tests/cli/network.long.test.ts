import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { gateway } from '../support/gateway.js';
import { testServer } from '../support/server.js';

it('a server behind a proxy, with a certificate of a private authority, is reached once that is trusted', async () => {
  const [server, home] = [await testServer(), scratch()];
  const [key, cert] = [join(home, 'key.pem'), join(home, 'cert.pem')];
  const subject = ['-subj', '/CN=varya.test', '-addext', 'subjectAltName=DNS:varya.test'];
  await execa('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    key,
    '-out',
    cert,
    ...subject,
  ]);
  const secure = await gateway(server.url, { tls: { key: readFileSync(key), cert: readFileSync(cert) } });
  // The name exists nowhere but in this proxy.
  const proxy = await gateway(server.url);
  proxy.server.on('connect', (_request, socket) => {
    const tunnel = connect(secure.port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket
      .on('error', () => tunnel.destroy())
      .pipe(tunnel.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  const { token, email } = await server.user();
  const env = {
    HTTPS_PROXY: proxy.url,
    https_proxy: proxy.url,
    NO_PROXY: '',
    no_proxy: '',
    VARYA_SERVER: 'https://varya.test',
    VARYA_TOKEN: token,
  };

  const untrusted = await varya(['doctor'], { home, env });
  expect(untrusted).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
  const trusted = await varya(['doctor'], { home, env: { ...env, NODE_EXTRA_CA_CERTS: cert } });
  expect(trusted).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(email) });
});
