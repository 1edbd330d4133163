import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode, InputError, VaryaError, type Failure } from '../errors.js';
import type { Language } from '../i18n/translate.js';
import { VaryaClient } from '../sdk/client.js';
import { ApiError, CancelledError, NetworkError } from '../sdk/errors.js';
import { toText, type Transport } from '../sdk/transport.js';
import { NODE_PROGRAM, PACKAGE_ROOT } from './package.js';
import { readServerRecord, type ServerRecord } from './server-record.js';
import { nodeTransport } from './transport.js';

const ATTACH_TIMEOUT_MS = 120_000;
const EXIT_TIMEOUT_MS = 5000;

/** What a server that was started on demand tells the command that started it. */
export type DaemonReport = { state: 'listening' | 'locked' } | { state: 'failed'; failure: Failure };

export interface LocalConnection {
  client: VaryaClient;
  /** Lets a server that was started on demand stop, and waits for it if it does. */
  close(): Promise<void>;
}

interface Attachment extends LocalConnection {
  record: ServerRecord;
  /** The server has stopped, or has let go of this client. */
  isLost: boolean;
}

interface LocalOptions {
  language?: Language;
  signal?: AbortSignal;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

async function waitForExit(pid: number): Promise<void> {
  const deadline = Date.now() + EXIT_TIMEOUT_MS;
  while (isAlive(pid) && Date.now() < deadline) await delay(10);
}

async function attach(record: ServerRecord, language?: Language): Promise<Attachment | null> {
  if (!isAlive(record.pid)) return null;
  const client = new VaryaClient({
    server: record.url,
    token: record.token,
    language,
    transport: nodeTransport,
  });
  const holder = { client: randomUUID() };
  const hold = new AbortController();
  const attachment: Attachment = {
    client,
    record,
    isLost: false,
    async close() {
      const reply = await client.api.local.release(holder).catch(() => null);
      hold.abort();
      if (reply?.stopping) await waitForExit(record.pid);
    },
  };
  try {
    const { body } = await client.api.local.hold(holder, { signal: hold.signal });
    const lose = () => (attachment.isLost = true);
    toText(body).then(lose, lose);
  } catch (error) {
    // A record can outlive its server, and a server that is stopping takes no more clients.
    if (error instanceof NetworkError || error instanceof ApiError) return null;
    throw error;
  }
  return attachment;
}

async function startDaemon(home: string): Promise<DaemonReport> {
  // Its own process group: it may serve other commands too, so this one's Ctrl-C must not reach it.
  const daemon = spawn(NODE_PROGRAM, [join(PACKAGE_ROOT, 'dist/daemon.js'), home], {
    detached: true,
    cwd: '/',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [report] = (await Promise.race([once(daemon, 'message'), once(daemon, 'disconnect')])) as [
    DaemonReport?,
  ];
  if (daemon.connected) daemon.disconnect();
  daemon.unref();
  if (report) return report;
  throw new VaryaError('core:local.died', { log: join(home, 'server.log') });
}

async function attachOrStart(home: string, { language, signal }: LocalOptions): Promise<Attachment> {
  const deadline = Date.now() + ATTACH_TIMEOUT_MS;
  for (let isJustStarted = false; Date.now() < deadline;) {
    const record = await readServerRecord(home);
    const connection = record && (await attach(record, language));
    if (connection && !signal?.aborted) return connection;
    await connection?.close();
    if (signal?.aborted) throw new CancelledError();
    if (isJustStarted) await delay(200);

    const report = await startDaemon(home);
    if (report.state === 'failed') {
      const { kind, key, params } = report.failure;
      throw kind === 'input' ? new InputError(key, params) : new VaryaError(key, params);
    }
    isJustStarted = true;
  }
  throw new VaryaError('core:local.unreachable', { home });
}

/** Attaches to the server that owns a home, starting one if none runs. No login is needed. */
export function connectLocal(home: string, options: LocalOptions = {}): Promise<LocalConnection> {
  return attachOrStart(home, options);
}

/** The same, but it follows the server through a restart, to its new address and token. */
export async function followLocal(
  home: string,
  { mayRestart = true, ...options }: LocalOptions & { mayRestart?: boolean } = {},
): Promise<LocalConnection> {
  let current = await attachOrStart(home, options);
  let rejoining: Promise<void> | undefined;
  const { url: server, token } = current.record;

  async function rejoin(): Promise<void> {
    const record = await readServerRecord(home);
    // A server of our own would take the lock from a `varya serve` that is being restarted.
    const next =
      mayRestart && current.record.isOnDemand
        ? await attachOrStart(home, options)
        : record && (await attach(record, options.language));
    if (!next) throw Object.assign(new Error('The server is not running'), { code: 'ECONNREFUSED' });
    current = next;
  }

  const transport: Transport = async (request) => {
    if (current.isLost) await (rejoining ??= rejoin().finally(() => (rejoining = undefined)));
    const { record } = current;
    const headers = { ...request.headers };
    if (headers.authorization) headers.authorization = `Bearer ${record.token}`;
    return nodeTransport({ ...request, headers, url: request.url.replace(`${server}/`, `${record.url}/`) });
  };
  return {
    client: new VaryaClient({ server, token, language: options.language, transport }),
    close: () => current.close(),
  };
}
