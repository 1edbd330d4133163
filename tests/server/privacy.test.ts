import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { EDIT_CONFLICT } from '../../src/core/contract/edits.js';
import { waitForTask } from '../../src/core/index.js';
import { registerClinic, sampleWith } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { smtpServer } from '../support/mail.js';
import { bytesOf } from '../support/reports.js';
import { attach, isOnS3, PASSWORD, startAnalysis, testServer } from '../support/server.js';

let server, smtp, admin, clinic, owner, support;
beforeAll(async () => {
  smtp = await smtpServer();
  server = await testServer({ env: { VARYA_SMTP_URL: smtp.url } });
  await registerClinic(server);
  admin = server.owner.api;
  clinic = await admin.organizations.create({ name: 'Clinic' });
  owner = await server.user('user', { organization_id: clinic.id, first_name: 'Vera', last_name: 'Orlova' });
  support = await server.user('support', { organization_id: clinic.id });
});

const newProject = ({ api }) => api.projects.create({ name: randomUUID() });
const statusOf = async (url, token, init = {}) =>
  (await fetch(url, { ...init, headers: token ? { authorization: `Bearer ${token}` } : {} })).status;

describe('a link', () => {
  it('to an export or to reads is checked each time that it is read', async () => {
    const project = await newProject(owner);
    const sample = await sampleWith(owner, project, 'S', { '1:20:T': 'het' });
    const reader = await server.user();
    const share = (emails) => owner.api.projects.share({ id: project.id, emails });
    await share([reader.email]);
    const { id, task } = await reader.api.exports.create({ content: 'samples', sample_ids: [sample.id] });
    await waitForTask(reader, task);
    const { url } = await reader.api.exports.get({ id });
    const ofSample = ['browser/reference/', 'results/variants.vcf.gz/'];
    const links = [url, ...ofSample.map((path) => `${server.url}/api/samples/samples/${sample.id}/${path}`)];
    const statuses = async (token) => [
      ...new Set(await Promise.all(links.map((link) => statusOf(link, token)))),
    ];

    const { token } = await reader.api.apiTokens.create({ name: 'script' });
    expect([await statuses(token), await statuses(null), await statuses(support.token)]).toEqual([
      [200],
      [401],
      [404],
    ]);
    const { results } = await admin.audit.list({ sample_id: sample.id, action: ['exported'] });
    expect(results.map(({ operation }) => operation)).toContain('exports.download');
    const session = reader.token;
    await reader.logout();
    expect(await statuses(session)).toEqual([401]);
    await share([]);
    expect(await statuses(token)).toEqual([404]);
    await share([reader.email]);
    await owner.api.trash.deleteProject({ id: project.id });
    expect(await statuses(token)).toEqual([404]);
    await owner.api.trash.restore({ kind: 'projects', ids: [project.id] });
    expect(await statuses(token)).toEqual([200]);
    await owner.api.trash.deleteSample({ id: sample.id });
    expect(await statuses(token)).toEqual([404]);
    await owner.api.trash.purge({ kind: 'samples', ids: [sample.id] });
    expect(await statuses(token)).toEqual([404]);
    await admin.users.update({ id: reader.id, is_active: false });
    expect(await statuses(token)).toEqual([401]);
  });

  it.skipIf(isOnS3)("to an upload's part ends with the login that asked for it", async () => {
    for (const end of [(user) => user.logout(), ({ id }) => admin.users.update({ id, is_active: false })]) {
      const user = await server.user();
      const { UploadId, Key } = await user.api.uploads.start({ object_key: 'a_R1.fq.gz', size: 1 });
      const [url] = (await user.api.uploads.urls({ upload_id: UploadId, object_key: Key, size: 1 })).urls;
      const put = (address) => statusOf(address, null, { method: 'PUT', body: 'x' });
      expect(await put(url)).toBe(200);
      await end(user);
      expect([await put(url), await put(url.replace(/login=\d+/, 'login=0'))]).toEqual([403, 403]);
    }
  });
});

describe('phenotypes', () => {
  const listed = async ({ api }, search) => (await api.phenotypes.list({ search })).results;

  it("are seen by the organization of the project's owner, and through a shared sample", async () => {
    const [colleague, stranger] = [
      await server.user('user', { organization_id: clinic.id }),
      await server.user(),
    ];
    const project = await newProject(owner);
    await owner.api.samples.create({ project_id: project.id, name: 'typed', phenotypes: ['Private typed'] });
    const file = await attach(
      owner,
      scratchFile('t.csv', 'name;phenotypes\nrow;Private imported\n'),
      'table',
    );
    await owner.api.sampleImport.commit({ file, project_id: project.id });
    const counts = (...people) =>
      Promise.all(people.map(async (each) => (await listed(each, 'private')).length));
    expect(await counts(owner, colleague, server.owner, stranger, support)).toEqual([2, 2, 2, 0, 0]);

    const [{ id }] = await listed(owner, 'private typed');
    await expect(stranger.api.phenotypes.remove({ id, detach: true })).rejects.toMatchObject({ status: 404 });
    await expect(colleague.api.phenotypes.update({ id, name: 'x' })).rejects.toThrow(
      "Other people's samples",
    );
    // No clash tells that the name exists elsewhere.
    await stranger.api.phenotypes.create({ name: 'Private imported' });
    await owner.api.projects.share({ id: project.id, emails: [stranger.email] });
    expect(await counts(owner, stranger)).toEqual([2, 3]);
    await expect(stranger.api.phenotypes.update({ id, name: 'x' })).rejects.toThrow('another organization');
  });

  it('change open samples, with a trace, and never closed ones', async () => {
    const { api } = owner;
    const project = await newProject(owner);
    const phenotypes = ['Dropped', 'Renamed'];
    const closed = await sampleWith(owner, project, 'closed', { '1:20:T': 'het' }, { phenotypes });
    const open = await api.samples.create({ project_id: project.id, name: 'open', phenotypes });
    await api.reports.close({ id: closed.id, status: 'error' });
    const [[dropped], [renamed]] = [await listed(owner, 'dropped'), await listed(owner, 'renamed')];
    await api.phenotypes.update({ id: renamed.id, name: 'Fresh' });
    await expect(api.phenotypes.remove({ id: dropped.id })).rejects.toMatchObject({ status: 409 });
    await api.phenotypes.remove({ id: dropped.id, detach: true });

    expect((await api.samples.get(closed)).phenotypes).toEqual(phenotypes);
    expect((await api.samples.get(open)).phenotypes).toEqual(['Fresh']);
    expect((await api.samples.list({ phenotypes: ['Dropped'] })).results).toMatchObject([{ id: closed.id }]);
    expect(await listed(owner, 'dropped')).toEqual([]);
    const { results } = await admin.audit.list({ sample_id: open.id, action: ['changed', 'deleted'] });
    expect(results.map(({ operation }) => operation)).toEqual([
      'phenotypes.remove',
      'phenotypes.update',
      'samples.create',
    ]);
  });
});

describe('support', () => {
  const key = () => ({ idempotency_key: randomUUID() });
  const refused = async (attempts) => {
    for (const attempt of attempts)
      await expect(attempt(), String(attempt)).rejects.toMatchObject({ status: 400 });
  };

  it('invites a plain user, who alone sets the password and only then gets their shares', async () => {
    const email = 'invited@example.org';
    const project = await newProject(owner);
    await owner.api.projects.share({ id: project.id, emails: [email] });
    const { users } = support.api;
    await refused([
      () => users.create({ email, password: PASSWORD }),
      () => users.create({ email, role: 'expert' }),
      () => users.create({ email, role: 'support' }),
      () => users.create({ email, organization: clinic.id }),
      () => users.create({ email, email_confirmed: true }),
      () => users.create({ email, discount: 100 }),
    ]);
    const invited = await users.create({ email, role: 'user', discount: 0 });
    const letter = await smtp.next(email);
    const guest = server.client();
    await admin.setups.updateSettings({ registration_open: true });
    await guest.api.registration.register({ email, password: PASSWORD });
    await expect(guest.login(email, PASSWORD)).rejects.toMatchObject({ status: 401 });

    await guest.api.registration.resetPassword({
      password_reset_token: letter.token,
      password: 'their own password',
    });
    await guest.login(email, 'their own password');
    expect((await guest.api.projects.list()).results).toMatchObject([{ id: project.id }]);
    await refused([
      () => support.api.billing.topUp({ id: invited.id, amount: 1, ...key() }),
      () => users.update({ id: invited.id, discount: 100 }),
    ]);
  });

  it('widens no account, and still edits, blocks and credits a customer', async () => {
    const { users, organizations, billing } = support.api;
    const [{ id }, unconfirmed, dismissed] = [
      await server.user(),
      await server.user('user', { email_confirmed: 0 }),
      await server.user('expert', { is_active: 0 }),
    ];
    await refused([
      () => users.update({ id, role: 'expert' }),
      () => users.update({ id, role: 'support' }),
      () => users.update({ id, organization: clinic.id }),
      () => users.update({ id: owner.id, organization: null }),
      () => users.update({ id, email_confirmed: false }),
      () => users.update({ id: unconfirmed.id, email_confirmed: true }),
      () => users.update({ id: dismissed.id, is_active: true }),
      () => organizations.remove(clinic),
    ]);
    await users.update({
      id,
      role: 'user',
      organization: null,
      last_name: 'Petrov',
      discount: 10,
      is_active: false,
    });
    await billing.topUp({ id, amount: 100, ...key() });
    expect(await users.update({ id, is_active: true })).toMatchObject({
      last_name: 'Petrov',
      discount: 10,
      balance: 100,
    });
  });

  it('gives itself no money, in person or by another account', async () => {
    const [self, fellow, customer] = [
      await server.user('support'),
      await server.user('support'),
      await server.user(),
    ];
    const { id } = self;
    const gifts = ({ api }) => [
      () => api.billing.topUp({ id, amount: 100, ...key() }),
      () => api.billing.grantProduct({ id, title: 'Free', total: 5, ...key() }),
      () => api.users.update({ id, discount: 100 }),
    ];
    await refused([...gifts(self), ...gifts(fellow)]);

    const BEDFile = await attach(self, scratchFile('p.bed', 'chr1\t0\t50\n'));
    const panel = await self.api.panels.create({ name: 'Free', slug: 'free', BEDFile, discount: 100 });
    const project = await newProject(self);
    const sample = await sampleWith(self, project, 'own', { '1:20:T': 'het' });
    await self.api.projects.update({ id: project.id, panel: panel.id });
    await self.api.projects.share({ id: project.id, emails: [customer.email] });
    const tariff = await admin.tariffs.create({ name: 'All', max_size: 1, price: 100 });
    await expect(startAnalysis(self, sample, { force: true })).rejects.toMatchObject({ status: 402 });
    await self.loginAs(customer.id);
    await expect(startAnalysis(self, sample, { force: true })).rejects.toMatchObject({ status: 404 });
    await expect(self.api.samples.create({ project_id: project.id, name: 'moved' })).rejects.toMatchObject({
      status: 404,
    });
    await expect(startAnalysis(customer, sample, { force: true })).rejects.toThrow('who alone can pay');
    await admin.tariffs.remove(tariff);
  });

  it('does nothing under log-in-as that outlasts it', async () => {
    const [self, fellow] = [await server.user('support'), await server.user('support')];
    const project = await newProject(owner);
    const database = await owner.api.mutationDatabases.create({ name: 'Private' });
    await self.loginAs(owner.id);
    await fellow.loginAs(support.id);
    const { api } = self;
    for (const attempt of [
      () => api.mutationDatabases.update({ id: database.id, public: 1 }),
      () => api.projects.update({ id: project.id, panel: null }),
      () => api.projects.share({ id: project.id, emails: ['puppet@example.org'] }),
      () => api.trash.purge({ kind: 'projects', ids: [project.id] }),
      () => fellow.api.billing.topUp({ id: owner.id, amount: 1, ...key() }),
      () => fellow.api.users.create({ email: 'puppet@example.org' }),
    ])
      await expect(attempt(), String(attempt)).rejects.toThrow('while logged in as another');
  });
});

describe('an edit with `was`', () => {
  async function template() {
    const starter = scratchFile('t.docx', await bytesOf(admin.reportTemplates.starter()));
    return admin.reportTemplates.create({
      name: 'a',
      type_vc: 'germ',
      file: await attach(server.owner, starter, 'template'),
    });
  }
  const named = { field: 'name' };
  const person = { field: 'first_name', other: { last_name: 'kept' } };

  it.each([
    {
      call: 'users.update',
      make: () => admin.users.create({ email: 'was@example.org', first_name: 'a' }),
      ...person,
    },
    { call: 'accounts.updateMe', make: () => admin.accounts.updateMe({ first_name: 'a' }), ...person },
    { call: 'organizations.update', make: () => admin.organizations.create({ name: 'a' }), ...named },
    { call: 'phenotypes.update', make: () => admin.phenotypes.create({ name: 'a' }), ...named },
    { call: 'reportTemplates.update', make: template, ...named, other: { default: true } },
    {
      call: 'tariffs.update',
      make: () => admin.tariffs.create({ name: 'a', max_size: 5, price: 0 }),
      ...named,
      other: { excess_size_price: 7 },
    },
  ])('to $call loses nothing of a colleague', async ({ call, make, field, other = {} }) => {
    const [group, name] = call.split('.');
    const seen = await make();
    const edit = (fields) => {
      const was = Object.fromEntries(Object.keys(fields).map((key) => [key, seen[key]]));
      return admin[group][name]({ id: seen.id, ...fields, was });
    };
    await edit({ [field]: 'theirs' });
    await expect(edit({ [field]: 'mine' })).rejects.toMatchObject({ status: 409, code: EDIT_CONFLICT });
    await edit({ [field]: 'a', ...other });
    expect(await edit({ [field]: 'a' })).toMatchObject({ [field]: 'theirs', ...other });
  });

  it('leaves a switch that its author did not touch', async () => {
    await admin.setups.updateSettings({ registration_open: false });
    const stale = { registration_open: true };
    expect(await admin.setups.updateSettings({ ...stale, was: stale })).toMatchObject({
      registration_open: false,
    });
  });
});
