import { InputError } from '../core/errors.js';
import { followLocal } from '../core/node/local-server.js';
import { readServerRecord } from '../core/node/server-record.js';
import { openSettings, savedSessionStore } from '../core/node/settings.js';
import { nodeTransport } from '../core/node/transport.js';
import { VaryaClient, type Api } from '../core/sdk/client.js';
import type { Context } from './context.js';

/** A command's context, with the server that it works on. */
export interface Connected extends Context {
  readonly client: VaryaClient;
  readonly api: Api;
  /** The server is this user's own, on this machine, so it can read their files where they lie. */
  readonly isHomeOwner: boolean;
}

interface Lifetime {
  /** The command stays open for hours, so it replaces a server that was started on demand and has died. */
  mayRestart?: boolean;
}

/** Names the home's own server, whatever the last login was. */
export const LOCAL_PROFILE = 'local';

/** Of an address as it was typed, or of a profile's name. */
export function serverAddress(given: string): string {
  const profile = Object.entries(openSettings().get('profiles')).find(([name]) => name === given)?.[1];
  const url = URL.canParse(profile ?? given) ? new URL(profile ?? given) : null;
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError('cli:server.badAddress', { given });
  return `${url.origin}${url.pathname}`.replace(/(\/api)?\/*$/, '');
}

/** `--server`, else the server of the last login. Naming a home means its own server. */
export function chosenServer({ options }: Context): string | undefined {
  const given = options.server || (options.home ? undefined : openSettings().get('server'));
  return given && given !== LOCAL_PROFILE ? serverAddress(given) : undefined;
}

export function remoteClient({ language }: Context, server: string, token?: string): VaryaClient {
  const sessionStore = token ? undefined : savedSessionStore(server);
  return new VaryaClient({ server, token, language, sessionStore, transport: nodeTransport });
}

const connected = (context: Context, client: VaryaClient, isHomeOwner: boolean): Connected => ({
  ...context,
  client,
  api: client.api,
  isHomeOwner,
});

/** Works on the home's own server as its owner, starting the server if none runs. */
export async function withLocalServer<Result>(
  context: Context,
  work: (connected: Connected) => Promise<Result>,
  { mayRestart = false }: Lifetime = {},
): Promise<Result> {
  const local = await followLocal(context.home, {
    language: context.language,
    signal: context.signal,
    mayRestart,
  });
  try {
    return await work(connected(context, local.client, true));
  } finally {
    await local.close();
  }
}

/** Works on the server that the flags, the environment and the last login choose. */
export async function withServer<Result>(
  context: Context,
  work: (connected: Connected) => Promise<Result>,
  lifetime?: Lifetime,
): Promise<Result> {
  const server = chosenServer(context);
  const token = process.env.VARYA_TOKEN?.trim() || undefined;
  if (!server) {
    return withLocalServer(
      context,
      (local) =>
        work(token ? connected(context, remoteClient(context, local.client.server, token), false) : local),
      lifetime,
    );
  }
  const client = remoteClient(context, server, token);
  const isOwnServer = !client.token && (await readServerRecord(context.home))?.url === server;
  return isOwnServer ? withLocalServer(context, work, lifetime) : work(connected(context, client, false));
}
