import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { notify } from '../../src/server/platform/events.js';
import { accessFaults, hasBrowser, launchBrowser, openPage, settle } from '../support/browser.js';
import { varya } from '../support/cli.js';
import { registerClinic } from '../support/clinic.js';
import { actionsOn } from '../support/dashboard.js';
import { scratch } from '../support/files.js';
import { isSignedWith, webhookReceiver } from '../support/receiver.js';
import { signOnServer } from '../support/sign-on.js';

describe.runIf(hasBrowser)('the work list and other systems, in the dashboard and by commands', () => {
  let server, people, issuer, receiver, browser, page, faults, ui, anna, project, ids;
  beforeAll(async () => {
    receiver = await webhookReceiver();
    ({ server, people, issuer } = await signOnServer({
      VARYA_WEBHOOK_HOSTS: receiver.host,
      VARYA_LOG_LEVEL: 'error',
    }));
    await registerClinic(server);
    anna = await server.user('admin', { first_name: 'Anna', last_name: 'Orlova' });
    people.anna = { email: anna.email, email_verified: true };
    project = await anna.api.projects.create({ name: 'Cardio' });
    ids = [];
    for (const name of ['S1', 'S2', 'S3'])
      ids.push((await anna.api.samples.create({ project_id: project.id, name })).id);
    browser = await launchBrowser();
    ({ page, faults } = await openPage(browser, server.url));
    ui = actionsOn(page);
  });
  afterAll(() => browser.close());

  async function atProvider(login) {
    await page.locator('[name=login]').fill(login);
    await page.keyboard.press('Enter');
  }
  const command = (...args) =>
    varya(args, { home: scratch(), env: { VARYA_SERVER: server.url, VARYA_TOKEN: anna.token } });

  it('logs in by single sign-on, and lands on the projects while nothing is assigned', async () => {
    await page.goto('/');
    await ui.press('English');
    await ui.press('Log in with Hospital');
    await atProvider('a stranger');
    await ui.sees('access_denied');
    await page.getByRole('link', { name: 'Back to the login' }).click();
    await ui.press('Log in with Hospital');
    await atProvider('anna');
    await page.waitForURL('**/projects');
  });

  it('assigns many cases, and then opens on Mine', async () => {
    await ui.tab('Work list');
    for (const name of ['S1', 'S2']) await ui.row(name).getByRole('checkbox').check();
    await ui.press('Chosen: 2');
    await ui.pick('Assign');
    await ui.submit({ Assignee: 'Anna Orlova' });
    await ui.row('S2').getByText('Anna Orlova').waitFor();

    await ui.act('S2', 'Assignee, due date and priority');
    await server.owner.api.work.plan({ id: ids[1], priority: 'urgent' });
    await ui.submit({ 'Due date': '31.01.2020' });
    await page.goto('/');
    await page.waitForURL('**/projects/mine');
    await settle(page);
    expect(await ui.rows().allInnerTexts()).toEqual([
      expect.stringMatching(/S2[^]*Urgent[^]*31\.01\.2020, overdue/),
      expect.stringContaining('S1'),
    ]);
    expect(await accessFaults(page)).toEqual([]);

    await command('work', 'set', 'S3', '--assignee', 'me', '--due', '1.2.2020');
    const { stdout } = await command('work', 'list', '--mine', '--overdue', '--columns', 'name,due_date');
    expect(stdout).toBe('name\tdue_date\nS2\t2020-01-31\nS3\t2020-02-01');
  });

  it('makes a limited token', async () => {
    await anna.api.projects.create({ name: 'Other' });
    await page.goto('/account');
    await ui.press('New token');
    await ui.submit({
      Name: 'lims',
      'What it may do': 'Only the chosen',
      Actions: 'Read signed reports',
      Projects: 'Cardio',
    });
    const { api } = server.client({ token: await page.getByLabel('VARYA_TOKEN').inputValue() });
    expect((await api.projects.list()).results.map(({ name }) => name)).toEqual(['Cardio']);
    await ui.sees('Read signed reports. Projects: Cardio');
  });

  it('adds a webhook, shows what waits, and sends it again', async () => {
    await page.goto('/administration/webhooks');
    await ui.press('Add a webhook');
    await ui.submit({ Name: 'lims', Address: receiver.url });
    const secret = await page.getByLabel('Signing secret').inputValue();
    receiver.answer = () => ({ status: 503, headers: { 'retry-after': '3600' } });
    await notify(server.services, 'reportSigned', { sampleId: ids[0], version: 1 });
    await server.services.webhooks.sendDue();
    expect((await command('webhooks', 'deliveries', 'lims', '--waiting')).stdout).toContain('answered 503');
    await page.reload();
    await ui.link('lims');
    await ui.sees('The receiver answered 503.');
    receiver.answer = () => ({ status: 204 });
    await ui.press('Send all that wait');
    await ui.row('Delivered').waitFor();
    expect(receiver.requests.map((request) => isSignedWith(secret, request))).toEqual([true, true]);
  });

  it('logs a terminal in, by an answer that is pasted from the browser', async () => {
    const home = scratch();
    const login = varya(['login', '--sso', '--server', server.url], { home });
    let said = '';
    login.stderr.on('data', (chunk) => (said += chunk));
    await expect.poll(() => said, { timeout: 20_000 }).toMatch(/http\S+\n/);
    await page.goto(/http\S+/.exec(said)[0]);
    login.stdin.end(await page.getByLabel('Answer for the terminal').inputValue());
    expect((await login).stderr).toContain(`as ${anna.email}`);
    expect(faults.filter((fault) => !fault.startsWith(issuer))).toEqual([]);
  });
});
