import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it } from 'vitest';
import { manualClock } from '../support/clock.js';
import { letterText, smtpServer } from '../support/mail.js';
import { PASSWORD, testServer } from '../support/server.js';

const clock = manualClock();
let server, smtp, guest;
beforeAll(async () => {
  smtp = await smtpServer();
  server = await testServer({ env: { VARYA_SMTP_URL: smtp.url }, clock });
  guest = server.client();
});

const isLoggedIn = (token) =>
  server
    .client({ token })
    .api.accounts.me()
    .then(
      () => true,
      () => false,
    );

describe('registration', () => {
  const email = 'new@example.org';

  it('is closed in a new home, until an administrator opens it', async () => {
    await expect(guest.api.registration.register({ email, password: PASSWORD })).rejects.toThrow(
      'Registration is closed',
    );
    expect(await server.owner.api.setups.settings()).toMatchObject({
      registration_open: false,
      registration_unreviewed: false,
    });
    await server.owner.api.setups.updateSettings({ registration_open: true });
  });

  it('needs a confirmed address, by a link that works once and is stored as a hash', async () => {
    await guest.api.registration.register(
      { email, password: PASSWORD, password_confirm: PASSWORD },
      { headers: { host: 'elsewhere.example' } },
    );
    const first = await smtp.next(email);
    expect(first.link.startsWith(server.url)).toBe(true);
    expect(
      JSON.stringify(await server.services.db.selectFrom('mailed_tokens').selectAll().execute()),
    ).not.toContain(first.token);
    await expect(guest.login(email, PASSWORD)).rejects.toMatchObject({ code: 'server:account.unconfirmed' });

    await guest.api.registration.resendConfirmation({ email });
    const confirm = ({ token }) => guest.api.registration.confirmEmail({ email_confirmation_token: token });
    const second = await smtp.next(email);
    await expect(confirm(first)).rejects.toThrow('expired or has been used');
    expect(await confirm(second)).toEqual({ email });
    await expect(confirm(second)).rejects.toThrow('expired or has been used');
    expect(await server.client().login(email, PASSWORD)).toMatchObject({ role: 'user' });
  });

  it('answers alike whether or not an address is registered', async () => {
    const { registration } = guest.api;
    expect(await registration.register({ email, password: 'another password' })).toEqual({});
    expect(await smtp.next(email)).toMatchObject({
      token: undefined,
      text: expect.stringContaining('already has one'),
    });
    expect(await registration.requestReset({ email: 'nobody@example.org' })).toEqual({});
    const refusal = (address) =>
      guest.login(address, 'another password').catch(({ status, message }) => [status, message]);
    expect(await refusal(email)).toEqual(await refusal('nobody@example.org'));
  });

  it('checks the two passwords, and can be closed', async () => {
    const register = (fields) =>
      guest.api.registration.register({ email: 'late@example.org', password: PASSWORD, ...fields });
    await expect(register({ password_confirm: 'other' })).rejects.toMatchObject({
      fields: { password_confirm: ['The two passwords must be equal.'] },
    });
    await server.owner.api.setups.updateSettings({ registration_open: false });
    expect(await guest.api.setups.beforeLogin()).toEqual({ registration_open: false });
    await expect(register({})).rejects.toThrow('Registration is closed');
  });

  it('leaves letters in the outbox, in Russian by default, when there is no SMTP server', async () => {
    const other = await testServer();
    await other.owner.api.setups.updateSettings({ registration_open: true });
    await other.client({ language: undefined }).api.registration.register({ email, password: PASSWORD });
    await other.services.mail.drain();
    const [name] = readdirSync(join(other.home, 'outbox'));
    expect(letterText(readFileSync(join(other.home, 'outbox', name), 'utf8'))).toMatch(
      /Чтобы подтвердить[^]*email_confirmation_token=/,
    );
  });
});

describe('an account', () => {
  it('has its password reset by a link that expires, which revokes every token', async () => {
    const user = await server.user();
    const { token } = await user.api.apiTokens.create({ name: 'script' });
    const reset = async (waitMs) => {
      await guest.api.registration.requestReset({ email: user.email });
      const letter = await smtp.next(user.email);
      clock.advance(waitMs);
      return guest.api.registration.resetPassword({
        password_reset_token: letter.token,
        password: 'a new password',
      });
    };
    await expect(reset(2 * 3_600_000)).rejects.toThrow('expired');
    await reset(0);
    expect([await isLoggedIn(user.token), await isLoggedIn(token)]).toEqual([false, false]);
    await server.client().login(user.email, 'a new password');
  });

  it('changes its address only once that is confirmed, and loses its sessions', async () => {
    const user = await server.user();
    const change = (current_password) =>
      user.api.accounts.changeEmail({ email: 'moved@example.org', current_password });
    await expect(change('wrong')).rejects.toMatchObject({
      fields: { current_password: ['The password is wrong.'] },
    });
    await change(PASSWORD);
    expect(await isLoggedIn(user.token)).toBe(false);
    expect((await server.owner.api.users.get({ id: user.id })).email).toBe(user.email);
    await guest.api.registration.confirmEmail({
      email_confirmation_token: (await smtp.next('moved@example.org')).token,
    });
    expect((await server.owner.api.users.get({ id: user.id })).email).toBe('moved@example.org');
  });

  it('stops guesses at its password for 15 minutes, however many come at once', async () => {
    const { email } = await server.user();
    const statuses = await Promise.all(
      Array.from({ length: 13 }, () => guest.login(email, 'a guess').catch(({ status }) => status)),
    );
    expect(statuses.filter((status) => status === 429)).toHaveLength(3);
    await expect(guest.login(email, PASSWORD)).rejects.toThrow('Try again in 15 minutes');
    clock.advance(15 * 60_000);
    await server.client().login(email, PASSWORD);
  });

  it('has named tokens that can be revoked, and none works once it is deactivated', async () => {
    const user = await server.user();
    const [first, second] = [
      await user.api.apiTokens.create({ name: 'one' }),
      await user.api.apiTokens.create({ name: 'two' }),
    ];
    await user.api.apiTokens.revoke({ id: first.id });
    expect((await user.api.apiTokens.list()).results).toEqual([
      { id: second.id, name: 'two', created: second.created, expires: null, limits: null },
    ]);
    expect([await isLoggedIn(first.token), await isLoggedIn(second.token)]).toEqual([false, true]);
    await server.owner.api.users.update({ id: user.id, is_active: false });
    expect(await isLoggedIn(second.token)).toBe(false);
  });
});

describe('staff', () => {
  it('in support can neither become, create, edit nor log in as an administrator', async () => {
    const support = await server.user('support');
    const { users, accounts } = support.api;
    for (const attempt of [
      () => users.update({ id: support.id, role: 'admin' }),
      () => users.update({ id: support.id, role: 'expert' }),
      () => users.create({ email: 'boss@example.org', password: PASSWORD, role: 'admin' }),
      () => users.update({ id: 1, first_name: 'x' }),
      () => accounts.loginAs({ id: 1 }),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ status: 400 });
    }
    await expect(server.owner.api.users.update({ id: 1, is_active: false })).rejects.toThrow(
      'at least one active administrator',
    );
  });

  it('leave a trail when logged in as another, which nobody can alter, and can keep no token', async () => {
    const [support, user] = [await server.user('support'), await server.user()];
    await support.loginAs(user.id);
    await support.api.accounts.updateMe({ first_name: 'Анна' });
    await expect(support.api.apiTokens.create({ name: 'kept' })).rejects.toThrow(
      'while logged in as another',
    );
    const { results } = await server.owner.api.audit.list({ user_id: support.id });
    expect(results).toMatchObject([
      {
        operation: 'accounts.updateMe',
        user: { id: user.id },
        acting_user: { id: support.id },
        details: { first_name: 'Анна' },
      },
      { operation: 'accounts.loginAs', user: { id: support.id }, details: { id: user.id } },
    ]);
    expect(JSON.stringify(await server.owner.api.audit.list({ page_size: 1000 }))).not.toContain(PASSWORD);
    await expect(sql`delete from audit_events`.execute(server.services.db)).rejects.toThrow('append-only');

    await server.owner.api.users.update({ id: support.id, is_active: false });
    expect(await isLoggedIn(support.token)).toBe(false);
  });

  it('keep organizations, and find users whatever the case of their name', async () => {
    const { organizations, users } = server.owner.api;
    const { id } = await organizations.create({ name: 'Клиника' });
    await expect(organizations.create({ name: 'КЛИНИКА' })).rejects.toMatchObject({ status: 400 });
    await users.update({ id: (await server.user()).id, organization: id, last_name: 'Ёлкина' });
    expect((await users.list({ search: 'елкин', ordering: '-balance' })).results).toMatchObject([
      { organization: { name: 'Клиника' } },
    ]);
    await organizations.remove({ id });
    expect((await users.list({ search: 'елкин' })).results).toMatchObject([{ organization: null }]);
  });

  it('can switch off the access without login, once logged in', async () => {
    await expect(server.owner.api.setups.updateSettings({ local_access: false })).rejects.toThrow(
      'Log in with a password',
    );
    await (await server.user('admin')).api.setups.updateSettings({ local_access: false });
    await expect(server.owner.api.projects.list()).rejects.toMatchObject({ status: 401 });
    await expect(server.owner.api.local.adminPassword({ renew: true })).rejects.toThrow('switched off');
  });
});
