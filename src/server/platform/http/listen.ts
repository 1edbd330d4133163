import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyInstance } from 'fastify';
import { errorCode, errorText, InputError } from '../../../core/errors.js';
import { LOOPBACK, type Config } from '../config.js';
import { MAX_HEADER_BYTES } from './app.js';

/** Takes the first of the ports that is free, and returns it; 0 is any. */
export async function bind(server: Server, host: string, [port = 0, ...others]: number[]): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (!['EADDRINUSE', 'EACCES'].includes(errorCode(error) ?? ''))
      throw new InputError('server:home.badHost', { host, reason: errorCode(error) ?? errorText(error) });
    if (others.length > 0) return bind(server, host, others);
    throw new InputError('server:home.portTaken', { port });
  }
}

export async function closeServer(server: Server): Promise<void> {
  if (!server.listening) return;
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}

async function outwardServer(app: FastifyInstance, config: Config): Promise<Server> {
  const { VARYA_TLS_CERT: certPath, VARYA_TLS_KEY: keyPath } = config;
  // As Fastify's own: a part may take long on a slow line, and a proxy keeps connections for a minute.
  const options = {
    maxHeaderSize: MAX_HEADER_BYTES,
    requestTimeout: 0,
    // Node would turn this off together with the other.
    headersTimeout: 60_000,
    keepAliveTimeout: app.server.keepAliveTimeout,
  };
  if (!certPath || !keyPath) return createServer(options, app.routing);
  const cert = await readFile(certPath);
  const key = await readFile(keyPath);
  try {
    return createSecureServer({ ...options, cert, key }, app.routing);
  } catch (error) {
    throw new InputError('server:config.badCertificate', { path: certPath, reason: errorText(error) });
  }
}

export interface Listening {
  /** Where people reach the server. */
  url: string;
  /** Plain loopback, for the home's owner, whose commands need no certificate or name. */
  localUrl: string;
  close(): Promise<void>;
}

export async function listen(app: FastifyInstance, config: Config, ports: number[]): Promise<Listening> {
  const { VARYA_HOST: host, VARYA_TLS_CERT: isSecure } = config;
  await app.ready();
  const outward = host !== LOOPBACK || isSecure ? await outwardServer(app, config) : null;
  const close = async () => {
    await Promise.all([outward && closeServer(outward), closeServer(app.server)]);
  };
  const port = outward && (await bind(outward, host, ports));
  const localUrl = `http://${LOOPBACK}:${await bind(app.server, LOOPBACK, outward ? [] : ports)}`;
  const name = ['0.0.0.0', '::'].includes(host) ? hostname() : isIPv6(host) ? `[${host}]` : host;
  return { url: outward ? `${isSecure ? 'https' : 'http'}://${name}:${port}` : localUrl, localUrl, close };
}
