import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { waitForTask } from '../../src/core/index.js';
import {
  accessFaults,
  follow,
  hasBrowser,
  launchBrowser,
  logIn,
  openPage,
  settle,
} from '../support/browser.js';
import { registerClinic } from '../support/clinic.js';
import { actionsOn } from '../support/dashboard.js';
import { smtpServer } from '../support/mail.js';
import { PASSWORD, testServer } from '../support/server.js';

describe.runIf(hasBrowser)('privacy in the dashboard', () => {
  let browser, server, smtp;
  beforeAll(async () => {
    smtp = await smtpServer();
    [browser, server] = await Promise.all([
      launchBrowser(),
      testServer({ env: { VARYA_SMTP_URL: smtp.url } }),
    ]);
  });
  afterAll(() => browser.close());

  async function open({ email }, path) {
    const { page } = await openPage(browser, server.url);
    await logIn(page, email, PASSWORD);
    await follow(page, path);
    await settle(page);
    return { page, ui: actionsOn(page) };
  }

  it('asks an administrator about an inherited open registration, and downloads an export with their login', async () => {
    const inherited = ['registration_open', 'registration_unreviewed'].map((name) => ({
      name,
      value: 'true',
    }));
    await server.services.db.insertInto('settings').values(inherited).execute();
    await registerClinic(server);
    const admin = await server.user('admin');
    const project = await admin.api.projects.create({ name: 'P' });
    await admin.api.samples.create({ project_id: project.id, name: 'Exported' });
    await waitForTask(
      admin,
      (await admin.api.exports.create({ content: 'samples', project_ids: [project.id] })).task,
    );

    const { page, ui } = await open(admin, '/files/exports');
    expect(await accessFaults(page)).toEqual([]);
    await ui.press('Close registration');
    await page.getByText('Registration is open').waitFor({ state: 'detached' });
    expect(await admin.api.setups.beforeLogin()).toEqual({ registration_open: false });
    expect((await ui.downloaded(() => ui.press('Download'))).text).toContain('Exported');
  });

  it('lets support invite and edit a user, and offers it nothing that it may not set', async () => {
    const { ui } = await open(await server.user('support'), '/administration/users');
    await ui.press('Add a user');
    await ui.fill({ 'E-mail': 'invited@example.org' });
    expect(await ui.dialog().locator('[name=password]').count()).toBe(0);
    await ui.submit();
    expect((await smtp.next('invited@example.org')).link).toContain('password_reset_token');
    await ui.act('invited@example.org', 'Edit');
    await ui.submit({ 'May log in': false });
    expect((await server.owner.api.users.list({ search: 'invited' })).results).toMatchObject([
      { is_active: false },
    ]);
  });
});
