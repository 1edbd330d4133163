import { once } from 'node:events';
import { Option } from 'commander';
import { InputError, toFailure, type VaryaError } from '../../core/errors.js';
import { readServerRecord } from '../../core/node/server-record.js';
import { translate } from '../../core/i18n/translate.js';
import type { RunningServer } from '../../server/start.js';
import { wholeNumber } from '../arguments.js';
import { setUpPrograms } from '../batch/analyses.js';
import { withLocalServer } from '../connect.js';
import type { Context, DefineCommand } from '../context.js';
import { runDemo } from '../demo/run.js';

const DEFAULT_PORT = 8272;

interface ServeOptions {
  port?: number;
  host?: string;
  demo?: boolean;
  realSize?: boolean;
  newAdminPassword?: boolean;
}

/** Null if the home already has a server, such as one that a running batch started. This command then keeps that one up. */
async function startOrJoin(
  { home, t, say }: Context,
  { port, host }: ServeOptions,
): Promise<RunningServer | null> {
  const { startServer } = await import('../../server/start.js');
  try {
    return await startServer({
      home,
      env: { ...process.env, ...(host && { VARYA_HOST: host }) },
      ports: port === undefined ? [DEFAULT_PORT, 0] : [port],
    });
  } catch (error) {
    const running = (error as VaryaError).key === 'server:home.locked' && (await readServerRecord(home));
    if (!running) throw error;
    const taken = new URL(running.url);
    if ((port && taken.port !== String(port)) || (host && taken.hostname !== host))
      throw new InputError('commands/serve:elsewhere', { home, url: running.url });
    say(t('commands/serve:joined', { pid: running.pid }));
    return null;
  }
}

export const define: DefineCommand = (command, context) => {
  const { t, signal } = context;
  command
    .option('--port <n>', t('commands/serve:port', { port: DEFAULT_PORT }), wholeNumber(t, 0, 65_535))
    .option('--host <address>', t('commands/serve:host'))
    .option('--demo', t('commands/serve:demo'))
    .addOption(new Option('--real-size', t('commands/serve:realSize')).implies({ demo: true }))
    .option('--new-admin-password', t('commands/serve:newAdminPassword'))
    .action(async (options: ServeOptions) => {
      // Results can be reviewed without the programs, so only the demo insists on them.
      await setUpPrograms(context).catch((error: unknown) => {
        if (options.demo || signal.aborted) throw error;
        context.say(translate(context.language, toFailure(error)));
      });
      const server = await startOrJoin(context, options);
      try {
        await withLocalServer(context, async (connected) => {
          const url = server?.url ?? connected.client.server;
          const tell = context.options.json ? context.say : context.print;
          const demo = options.demo ? await runDemo(connected, tell, options.realSize) : undefined;
          const admin = await connected.api.local.adminPassword({ renew: options.newAdminPassword });
          const { email, password } = admin;
          tell(
            password
              ? t('commands/serve:newAdmin', { email, password })
              : t('commands/serve:admin', { email }),
          );
          tell(t('commands/serve:ready', { url }));
          if (server) (await import('../../server/warm-up.js')).warmUpForReview(server.services);
          if (context.options.json) context.print(JSON.stringify({ url, admin, demo }));
          if (!signal.aborted) await once(signal, 'abort');
        });
      } finally {
        await server?.close();
      }
    });
};
