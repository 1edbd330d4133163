import { beforeAll, describe, expect, it, vi } from 'vitest';
import {
  CancelledError,
  describeError,
  NetworkError,
  NotAuthorisedError,
  NotFoundError,
  pollTaskProgress,
  ServerError,
  TimeoutError,
  VaryaClient,
} from '../../../src/core/index.js';
import { hurriedClock, manualClock } from '../../support/clock.js';
import { droppedConnection, reply, tappedTransport } from '../../support/network.js';
import { ADMIN, testServer } from '../../support/server.js';

let server;
beforeAll(async () => void (server = await testServer({ env: { VARYA_ADMIN_PASSWORD: ADMIN.password } })));

const owner = (options) => server.client({ token: server.owner.token, ...options });
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );
const neverAnswers = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));

describe('requests', () => {
  it('carry the token and the language', async () => {
    const transport = tappedTransport();
    const client = owner({ transport, language: 'ru' });
    const error = await failureOf(client.api.panels.get({ id: 7 }));
    expect(transport.requests[0].headers).toMatchObject({
      authorization: `Bearer ${client.token}`,
      'accept-language': 'ru',
    });
    expect(describeError(error, 'ru')).toBe('Панель 7 не найдена.');
  });

  it('drop empty parameters, keep 0 and false, trim text and join arrays with commas', async () => {
    const transport = tappedTransport();
    const { api } = owner({ transport });
    await failureOf(
      api.variants.list({
        sample_id: 1,
        filter: '  ',
        id: null,
        ordering: [' pos ', '-ab'],
        with_transcripts: false,
        page: 0,
      }),
    );
    await api.projects.list({ search: ' а б ', panel: [] });
    expect(transport.requests.map(({ url }) => decodeURIComponent(url.replace(server.url, '')))).toEqual([
      '/api/samples/variants-ch/?sample_id=1&ordering=pos,-ab&with_transcripts=false&page=0',
      '/api/projects/projects/?search=а+б',
    ]);
  });

  it('trim a body, passwords too, and work over plain fetch', async () => {
    const client = new VaryaClient({ server: `${server.url}/api/` });
    const session = await client.login(` ${ADMIN.email.toUpperCase()} `, ` ${ADMIN.password}\n`);
    expect(Object.keys(session).sort()).toEqual(['accessToken', 'email', 'role', 'userId', 'user_uuid']);
  });

  it('time out after 60 s', async () => {
    const clock = manualClock();
    const transport = tappedTransport(neverAnswers);
    const outcome = failureOf(owner({ clock, transport }).api.projects.list());
    clock.advance(59_999);
    expect(transport.requests[0].signal.aborted).toBe(false);
    clock.advance(1);
    expect(await outcome).toBeInstanceOf(TimeoutError);
  });

  /** Sends a file of 16 MB that is never answered, and gives the seconds until it times out. */
  function stallingClient() {
    const clock = manualClock();
    const transport = tappedTransport((request, send) =>
      request.body instanceof Blob ? send(request) : neverAnswers(request),
    );
    const send = (file) => api.files.attach({ name: 'a.bed', kind: 'bed' }, { file });
    const { api } = owner({ clock, transport });
    async function secondsUntilTimeout(reports) {
      const outcome = failureOf(send({ size: 16e6 }));
      const { onSent, signal } = transport.requests.at(-1);
      for (const bytes of reports) onSent(bytes);
      let seconds = 0;
      for (; !signal.aborted && seconds < 5000; seconds++) clock.advance(1000);
      expect(await outcome).toBeInstanceOf(TimeoutError);
      return seconds;
    }
    return { send, secondsUntilTimeout };
  }

  it('wait for as long as a third of 0.5 Mbit/s needs for what the socket has taken', async () => {
    const { secondsUntilTimeout } = stallingClient();
    expect(await secondsUntilTimeout([0])).toBe(60);
    // 3 MB need 144 s, and 16 MB 768 s.
    expect(await secondsUntilTimeout([0, 3e6])).toBe(240);
    expect(await secondsUntilTimeout([])).toBe(1080);
  });

  it('give up after 60 s on a line that has proved fast, and are patient again after that', async () => {
    const { send, secondsUntilTimeout } = stallingClient();
    await send(new Blob([new Uint8Array(2e6)]));
    expect(await secondsUntilTimeout([0, 3e6])).toBe(60);
    expect(await secondsUntilTimeout([0, 3e6])).toBe(240);
  });

  it('are silent when cancelled', async () => {
    const stop = new AbortController();
    const outcome = failureOf(owner({}).api.projects.list({}, { signal: stop.signal }));
    stop.abort();
    expect(await outcome).toBeInstanceOf(CancelledError);
    expect(describeError(await outcome, 'en')).toBeNull();
  });

  it('are retried only if they are safe to repeat', async () => {
    const clock = hurriedClock();
    const transport = tappedTransport(droppedConnection);
    const { api } = owner({ clock, transport });
    expect(await failureOf(api.projects.create({ name: 'once' }, { retry: true }))).toBeInstanceOf(
      NetworkError,
    );
    expect(transport.requests).toHaveLength(1);
    await failureOf(api.projects.list({}, { retry: true }));
    expect(transport.requests).toHaveLength(1 + 6);
    expect(clock.waits).toEqual([5000, 5000, 5000, 5000, 5000]);
  });
});

describe('errors', () => {
  const answeredWith = (...answer) =>
    failureOf(owner({ transport: async () => reply(...answer) }).api.projects.list());

  it('name the object that was not found', async () => {
    const error = await failureOf(server.owner.api.projects.get({ id: 41 }));
    expect(error).toBeInstanceOf(NotFoundError);
    expect([describeError(error, 'en'), describeError(error, 'ru')]).toEqual([
      'Project 41 was not found.',
      'Проект 41 не найден.',
    ]);
  });

  it('list messages by field', async () => {
    const error = await failureOf(server.owner.api.users.create({ email: 'nobody', password: 'short' }));
    expect(error.fields).toEqual({
      email: ['Incorrect e-mail address.'],
      password: ['The minimum length is 8 characters.'],
    });
    expect(error.message).toBe(
      'email: Incorrect e-mail address.\npassword: The minimum length is 8 characters.',
    );
  });

  it('follow the catalogue for replies that are not ours', async () => {
    const maintenance = await answeredWith(503, '{"detail":"hidden"}');
    expect(maintenance).toBeInstanceOf(ServerError);
    expect(maintenance.message).toBe('Server error 503: Maintenance is underway');
    expect((await answeredWith(400, 'x'.repeat(300))).message).toHaveLength(100);
    expect((await answeredWith(400, '{"det', { 'content-type': 'application/json' })).message).toMatch(
      /^Server error/,
    );
    expect((await answeredWith(200, '<html>')).message).toMatch(/^Server error/);
    expect(describeError(new TypeError('y'.repeat(300)), 'en')).toMatch(
      /^Software error, please contact support: y{99}…$/,
    );
  });
});

describe('the session', () => {
  it('ends on 403 and on 401, but not on a failed login', async () => {
    const user = await server.user();
    const changes = [];
    user.session.onChange((change) => changes.push(change));
    expect((await failureOf(user.login(ADMIN.email, 'wrong password'))).message).toMatch(
      /Unsuccessful login attempt/,
    );
    const { current } = user.session;
    expect(current).not.toBeNull();

    const error = await failureOf(user.api.accounts.loginAs({ id: 1 }));
    expect(error).toBeInstanceOf(NotAuthorisedError);
    expect(error.message).toMatch(/Not authorized/);
    expect(user.session.current).toBeNull();

    user.session.begin({ ...current, accessToken: 'revoked' });
    expect((await failureOf(user.api.accounts.me())).status).toBe(401);
    expect(changes).toEqual(['expired', 'login', 'expired']);
  });

  it('is revoked on the server by logging out', async () => {
    const user = await server.user();
    const { token } = user;
    await user.logout();
    expect((await failureOf(server.client({ token }).api.accounts.me())).status).toBe(401);
  });

  it('is backed up during log-in-as, and comes back on logout', async () => {
    const [support, user] = await Promise.all([server.user('support'), server.user()]);
    const own = support.session.current;
    const { userId, email } = user.session.current;
    await support.loginAs(userId);
    expect((await support.api.accounts.me()).email).toBe(email);
    expect(support.session.backup).toEqual(own);
    await expect(support.loginAs(userId)).rejects.toThrow('already logged in as this user');
    await expect(support.loginAs(1)).rejects.toThrow('Return to your main account first');

    await support.logout();
    expect((await support.api.accounts.me()).email).toBe(own.email);
    expect(support.session.backup).toBeNull();
  });
});

describe('pollTaskProgress', () => {
  it('asks every 8 s, and after a failure too', async () => {
    const clock = hurriedClock();
    const transport = tappedTransport((request, send) =>
      transport.requests.length === 2 ? droppedConnection() : send(request),
    );
    const stop = new AbortController();
    const onError = vi.fn();
    const onProgress = vi.fn(() => onProgress.mock.calls.length === 2 && stop.abort());
    await pollTaskProgress(owner({ clock, transport }), { signal: stop.signal, onProgress, onError });
    expect(onProgress.mock.calls).toEqual([[0], [0]]);
    expect(onError).toHaveBeenCalledOnce();
    expect(clock.waits).toEqual([8000, 8000]);
  });
});
