import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { whenFileEnds } from './cleanup.js';
import { testServer } from './server.js';

const CLIENT = { client_id: 'varya', client_secret: 'a secret: with + odd % signs' };
const LOGIN_PAGE =
  '<!doctype html><title>Hospital</title><link rel="icon" href="data:,"><form method="post"><input name="login"></form>';

/** A real OpenID Connect provider on loopback, and a server that trusts it. `people` holds the provider's claims by subject. */
export async function signOnServer(env = {}) {
  const people: Record<string, { email?: string; email_verified?: unknown }> = {};
  const http = createServer();
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const stopProvider = () => new Promise((resolve) => http.close(resolve).closeAllConnections());
  whenFileEnds(stopProvider);
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const server = await testServer({
    env: {
      VARYA_OIDC_ISSUER: issuer,
      VARYA_OIDC_CLIENT_ID: CLIENT.client_id,
      VARYA_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      VARYA_OIDC_NAME: 'Hospital',
      ...env,
    },
  });
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${server.url}/sso`] }],
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    cookies: { keys: ['for the tests'] },
    claims: { email: ['email', 'email_verified'] },
    pkce: { required: () => true },
    // Its own login page loads a font from the internet.
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 60, Grant: 600, IdToken: 60, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });
  const serveProtocol = provider.callback();
  http.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return serveProtocol(request, response);
    if (request.method === 'GET')
      return response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get('login');
    if (!people[accountId])
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email');
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });

  /** Logs in at the provider as a browser would, and gives the address to which it sends the person back. */
  async function visit(url: string, login: string): Promise<string> {
    const cookies = new Map<string, string>();
    while (url.startsWith(`${issuer}/`)) {
      const form = url.includes('/interaction/') && { method: 'POST', body: new URLSearchParams({ login }) };
      const response = await fetch(url, {
        ...form,
        redirect: 'manual',
        headers: { cookie: [...cookies.values()].join('; ') },
      });
      for (const cookie of response.headers.getSetCookie())
        cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
      url = new URL(response.headers.get('location'), url).href;
    }
    return url;
  }
  return { server, people, issuer, visit, stopProvider };
}
