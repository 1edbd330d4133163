import { beforeAll, describe, expect, it } from 'vitest';
import { readConfig } from '../../src/server/platform/config.js';
import { scratch } from '../support/files.js';
import { PASSWORD } from '../support/server.js';
import { signOnServer } from '../support/sign-on.js';

let server, people, visit, issuer, stopProvider, sso;
beforeAll(async () => {
  ({ server, people, visit, issuer, stopProvider } = await signOnServer({ VARYA_OIDC_REQUIRED: 'true' }));
  sso = server.client().api.singleSignOn;
});

async function begin(subject) {
  const { url, login_token } = await sso.start();
  return { login_token, answer: await visit(url, subject) };
}
const logInAs = async (subject) => sso.finish(await begin(subject));
const refusal = (code) => ({ status: 401, code: `sso:${code}` });
const lastEvent = async () => (await server.owner.api.audit.list({ page_size: 1 })).results[0];

/** An account, and its person at the provider. */
async function known(subject, columns = {}) {
  const user = await server.user('expert', columns);
  people[subject] = { email: user.email.toUpperCase(), email_verified: true };
  return user;
}

describe('single sign-on', () => {
  it('asks for a code with PKCE, a state and a nonce, and for the person anew only when told to', async () => {
    const asked = async (input) => Object.fromEntries(new URL((await sso.start(input)).url).searchParams);
    const [first, second] = [await asked({}), await asked({ asks_again: true })];
    expect(first).toMatchObject({
      response_type: 'code',
      code_challenge_method: 'S256',
      redirect_uri: `${server.url}/sso`,
    });
    for (const name of ['state', 'nonce', 'code_challenge']) expect(first[name]).not.toBe(second[name]);
    expect([first.prompt, second.prompt]).toEqual([undefined, 'login']);
  });

  it('finds an account by its verified address once, and by the subject from then on', async () => {
    const anna = await known('anna');
    const session = await logInAs('anna');
    expect(session).toMatchObject({ userId: anna.id, role: 'expert' });
    expect((await server.client({ token: session.accessToken }).api.accounts.me()).email).toBe(anna.email);
    expect(await lastEvent()).toMatchObject({
      action: 'login',
      description: `${anna.email} logged in by single sign-on.`,
      details: { issuer, subject: 'anna' },
    });

    people.successor = people.anna;
    people.anna = { email: (await server.user('admin')).email, email_verified: true };
    expect((await logInAs('anna')).userId).toBe(anna.id);
    await expect(logInAs('successor')).rejects.toMatchObject(refusal('tiedToAnother'));

    await server.owner.api.singleSignOn.untie({ id: anna.id });
    await expect(server.client({ token: session.accessToken }).api.accounts.me()).rejects.toMatchObject({
      status: 401,
    });
    expect((await logInAs('successor')).userId).toBe(anna.id);
  });

  it.each([false, undefined, 'false'])(
    'takes no address whose email_verified is %j',
    async (email_verified) => {
      people.unsure = { email: (await server.user()).email, email_verified };
      await expect(logInAs('unsure')).rejects.toMatchObject(refusal('unverified'));
    },
  );

  it('makes no account, and keeps a blocked person out', async () => {
    people.visitor = { email: 'visitor@example.org', email_verified: true };
    await expect(logInAs('visitor')).rejects.toMatchObject(refusal('noAccount'));
    expect((await server.owner.api.users.list({ search: 'visitor' })).count).toBe(0);

    const boris = await known('boris');
    await logInAs('boris');
    await server.owner.api.users.update({ id: boris.id, is_active: false });
    await expect(logInAs('boris')).rejects.toMatchObject(refusal('blocked'));
    expect(await lastEvent()).toMatchObject({ action: 'login_failed', user: { id: boris.id } });
    await expect(logInAs('nobody')).rejects.toThrow('access_denied');
  });

  it('confirms an unconfirmed address, and drops the password that anyone could have given it', async () => {
    await known('vera', { email_confirmed: 0 });
    const { api } = server.client({ token: (await logInAs('vera')).accessToken });
    expect((await api.accounts.me()).email_confirmed).toBe(true);
    await expect(
      api.accounts.changePassword({ current_password: PASSWORD, password: PASSWORD }),
    ).rejects.toThrow('has no password');
  });

  it('takes an answer once, and only in the login that asked for it', async () => {
    await known('gleb');
    const [one, other] = [await begin('gleb'), await begin('gleb')];
    await expect(sso.finish({ ...one, login_token: other.login_token })).rejects.toMatchObject(
      refusal('refused'),
    );
    await sso.finish({ ...one, answer: new URL(one.answer).search.slice(1) });
    await expect(sso.finish(one)).rejects.toMatchObject(refusal('expired'));
    const trail = JSON.stringify(await server.owner.api.audit.list({ page_size: 1000 }));
    expect(trail).not.toContain(new URL(one.answer).searchParams.get('code'));
  });

  it('when it is required leaves passwords to administrators, who get in while the provider is down', async () => {
    const logIn = async (role) => server.client().login((await server.user(role)).email, PASSWORD);
    await expect(logIn('user')).rejects.toMatchObject({ code: 'sso:required' });
    await stopProvider();
    await expect(sso.start()).rejects.toMatchObject({ code: 'sso:unreachable' });
    expect((await logIn('admin')).role).toBe('admin');
  });

  it('is not set up by halves, nor over plain HTTP to another machine', () => {
    const read = (env) => () => readConfig(scratch(), env);
    expect(read({ VARYA_OIDC_REQUIRED: 'true' })).toThrow('VARYA_OIDC_ISSUER');
    expect(read({ VARYA_OIDC_ISSUER: 'http://id.example.org', VARYA_OIDC_CLIENT_ID: 'varya' })).toThrow(
      'https',
    );
  });
});
