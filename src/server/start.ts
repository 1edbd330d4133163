import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { errorCode, InputError } from '../core/errors.js';
import { useLocaleFiles } from '../core/node/locale-files.js';
import { serverRecordPath, type ServerRecord } from '../core/node/server-record.js';
import { systemClock, type Clock } from '../core/sdk/clock.js';
import { ensureFirstAdmin } from './accounts/first-admin.js';
import { Throttle } from './accounts/throttle.js';
import { readConfig } from './config.js';
import { openDatabase } from './database/open.js';
import { lockHome } from './home/lock.js';
import { Presence } from './home/presence.js';
import { startHousekeeping } from './housekeeping.js';
import { addApi, createApp } from './http/app.js';
import { addDashboard } from './http/dashboard.js';
import { openSigner } from './http/signed-urls.js';
import { LocalExecutor } from './jobs/local-executor.js';
import { JobRunner } from './jobs/runner.js';
import { Mailer } from './mail/mailer.js';
import type { Services } from './services.js';
import { openStorage, storageSettings } from './storage/open.js';
import { VariantEngine } from './variants/engine.js';

export interface ServerOptions {
  home: string;
  /** The first that is free is taken; 0 is any. */
  ports?: number[];
  /** Stop once no client or job remains. */
  isOnDemand?: boolean;
  /** A file for the log, in place of stderr. */
  logFile?: string;
  env?: Record<string, string | undefined>;
  clock?: Clock;
}

export interface RunningServer {
  url: string;
  services: Services;
  /** Resolves when a server that was started on demand has nothing left to do. */
  idle: Promise<void>;
  close(): Promise<void>;
}

const HOST = '127.0.0.1';

async function listen(app: ReturnType<typeof createApp>, [port = 0, ...others]: number[]): Promise<string> {
  try {
    await app.listen({ host: HOST, port });
    return `http://${HOST}:${(app.server.address() as AddressInfo).port}`;
  } catch (error) {
    if (!['EADDRINUSE', 'EACCES'].includes(errorCode(error) ?? '')) throw error;
    if (others.length > 0) return listen(app, others);
    throw new InputError('server:home.portTaken', { port });
  }
}

async function publishRecord(home: string, record: ServerRecord): Promise<void> {
  const draft = `${serverRecordPath(home)}.new`;
  await writeFile(draft, JSON.stringify(record), { mode: 0o600 });
  await rename(draft, serverRecordPath(home));
}

/** Takes the home, opens everything in it and listens. Throws `HomeLockedError` if another server has it. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { home, clock = systemClock, isOnDemand = false } = options;
  useLocaleFiles();
  const config = readConfig(home, options.env ?? process.env);
  await mkdir(home, { recursive: true, mode: 0o700 });

  // Undone in reverse, on a failed start as on a stop.
  const undo: (() => unknown)[] = [lockHome(home)];
  const close = async () => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const db = await openDatabase(config);
    undo.push(() => db.destroy());
    await ensureFirstAdmin({ db, config, clock });

    const app = createApp(options.logFile);
    const signer = await openSigner(db, clock);
    const variants = new VariantEngine(config);
    undo.push(() => variants.close());
    const storage = openStorage(storageSettings(config));
    const jobs = new JobRunner(() => services, new LocalExecutor(config));
    const presence = new Presence(() => services, isOnDemand);
    const mail = new Mailer(config, app.log);
    undo.push(() => mail.drain());
    const services: Services = {
      ...{ config, clock, db, storage, signer, variants, jobs, presence, mail },
      log: app.log,
      throttle: new Throttle(clock),
      ownUrl: () => url,
    };

    addApi(app, services);
    await addDashboard(app);
    undo.push(() => app.close());
    const url: string = await listen(app, options.ports ?? []);

    undo.push(() => jobs.stop());
    await jobs.start();
    undo.push(startHousekeeping(services));
    undo.push(() => presence.stop());
    presence.start();
    await publishRecord(home, { url, pid: process.pid, token: presence.ownerToken, isOnDemand });
    undo.push(() => rm(serverRecordPath(home), { force: true }));
    return { url, services, idle: presence.idle, close };
  } catch (error) {
    await close();
    throw error;
  }
}
