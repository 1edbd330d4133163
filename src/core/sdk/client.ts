import type { z } from 'zod';
import type { Session } from '../contract/accounts.js';
import type { Endpoint, EndpointGroup, InputOf } from '../contract/endpoint.js';
import { ATTACHMENT_LIMITS } from '../contract/files.js';
import { contract, type Contract } from '../contract/index.js';
import { InputError } from '../errors.js';
import { DEFAULT_LANGUAGE, type Language, type MessageParams } from '../i18n/translate.js';
import { systemClock, type Clock } from './clock.js';
import { ApiError, errorFromReply, NotAuthorisedError } from './errors.js';
import { exchange, withRetries, type Link } from './exchange.js';
import { encodeRequest } from './request.js';
import { memorySessionStore, SessionKeeper, type SessionStore } from './session.js';
import { fetchTransport, toText, type Bytes, type Transport } from './transport.js';

export interface ClientOptions {
  /** The server's address, without `/api`. */
  server: string;
  /** An API token, in place of logging in. */
  token?: string;
  language?: Language;
  transport?: Transport;
  sessionStore?: SessionStore;
  clock?: Clock;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Try again after a network or server fault. Ignored where the call is not safe to repeat. */
  retry?: boolean;
  /** The body of a call that sends a file. */
  file?: Bytes;
  headers?: Record<string, string>;
}

/** A file from the server. Read `body` to its end, or abort the call. */
export interface Download {
  name: string | undefined;
  type: string | undefined;
  body: AsyncIterable<Uint8Array>;
}

export type OutputOf<E extends Endpoint> = E['output'] extends z.ZodType ? z.output<E['output']> : Download;

type Method<E extends Endpoint> =
  Record<string, never> extends InputOf<E>
    ? (input?: InputOf<E>, options?: CallOptions) => Promise<OutputOf<E>>
    : (input: InputOf<E>, options?: CallOptions) => Promise<OutputOf<E>>;

type Methods<Group extends EndpointGroup> = { [Name in keyof Group]: Method<Group[Name]> };
export type Api = { [Group in keyof Contract]: Methods<Contract[Group]> };

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** The server hangs up on a body past its limit, which a client that is still sending would take for a broken line. */
function requireWithinLimit({ name, kind }: InputOf<typeof contract.files.attach>, { size }: Bytes): void {
  const limit = ATTACHMENT_LIMITS[kind];
  if (size > limit) throw new InputError('core:file.tooLarge', { file: name, megabytes: limit / 1024 ** 2 });
}

function attachmentName(disposition: string | undefined): string | undefined {
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition ?? '')?.[1];
  return encoded && decodeURIComponent(encoded);
}

/** The SDK: every call of the contract under `api`, and the session. */
export class VaryaClient implements Link {
  readonly server: string;
  readonly transport: Transport;
  readonly clock: Clock;
  readonly session: SessionKeeper;
  readonly api: Api;
  /** Of the server's messages. It can be changed at any time. */
  language: Language;
  private readonly fixedToken: string | undefined;

  constructor(options: ClientOptions) {
    this.server = options.server.replace(/(\/api)?\/*$/, '');
    this.fixedToken = options.token;
    this.language = options.language ?? DEFAULT_LANGUAGE;
    this.transport = options.transport ?? fetchTransport;
    this.clock = options.clock ?? systemClock;
    this.session = new SessionKeeper(options.sessionStore ?? memorySessionStore());
    const toMethod = (endpoint: Endpoint) => (input?: Record<string, unknown>, callOptions?: CallOptions) =>
      this.call(endpoint, input ?? {}, callOptions);
    this.api = mapValues<EndpointGroup, unknown>(contract, (group) => mapValues(group, toMethod)) as Api;
  }

  get token(): string | undefined {
    return this.session.current?.accessToken ?? this.fixedToken;
  }

  async call<E extends Endpoint>(
    endpoint: E,
    input: InputOf<E>,
    options: CallOptions = {},
  ): Promise<OutputOf<E>> {
    const attempt = () => this.send(endpoint, input, options) as Promise<OutputOf<E>>;
    const mayRetry = options.retry && (endpoint.method === 'GET' || endpoint.repeatable);
    return mayRetry ? withRetries(attempt, { clock: this.clock, signal: options.signal }) : attempt();
  }

  async login(email: string, password: string, options?: CallOptions): Promise<Session> {
    const session = await this.api.accounts.login({ email, password }, options);
    this.session.begin(session);
    return session;
  }

  /** Revokes the session's token. During log-in-as this returns to one's own account. */
  async logout(): Promise<void> {
    if (!this.session.current) return;
    try {
      await this.api.accounts.logout();
    } catch (error) {
      if (!(error instanceof NotAuthorisedError)) throw error;
    } finally {
      this.session.end('logout');
    }
  }

  async loginAs(userId: number, options?: CallOptions): Promise<Session> {
    if (this.session.current?.userId === userId) throw new InputError('core:session.alreadyThatUser');
    if (this.session.backup) throw new InputError('core:session.returnFirst');
    const session = await this.api.accounts.loginAs({ id: userId }, options);
    this.session.beginAs(session);
    return session;
  }

  private async send(
    endpoint: Endpoint,
    input: object,
    { signal, file, headers }: CallOptions,
  ): Promise<unknown> {
    if (file && endpoint === contract.files.attach)
      requireWithinLimit(input as InputOf<typeof contract.files.attach>, file);
    const { path, json } = encodeRequest(endpoint, input);
    const { token } = this;
    const body = json ?? file;
    const response = await exchange(this, {
      url: this.server + path,
      method: endpoint.method,
      headers: {
        'accept-language': this.language,
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': json ? 'application/json' : 'application/octet-stream' }),
        ...headers,
      },
      body,
      signal,
    });
    const { status } = response;
    const type = response.header('content-type');
    if (status < 300 && endpoint.output === 'file') {
      return { name: attachmentName(response.header('content-disposition')), type, body: response.body };
    }

    const text = await toText(response.body);
    if (status < 300) {
      try {
        return JSON.parse(text) as unknown;
      } catch {
        throw new ApiError(status, { key: 'core:error.unreadableReply' });
      }
    }
    const error = errorFromReply(
      { status, body: text, isJson: type?.includes('json') ?? false },
      {
        isAuthAttempt: endpoint.isAuthAttempt,
        notFound: endpoint.notFound && {
          key: endpoint.notFound,
          params: { id: (input as MessageParams).id ?? '' },
        },
      },
    );
    // A late refusal of an earlier token must not end the session that has replaced it.
    const endsSession = error instanceof NotAuthorisedError && !endpoint.isAuthAttempt;
    if (endsSession && token !== undefined && token === this.session.current?.accessToken)
      this.session.end('expired');
    throw error;
  }
}
