import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasBrowser, launchBrowser, openPage, settle } from '../support/browser.js';
import { varya } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { demo } from '../support/server.js';

const home = scratch();
let serving, started;

async function serveDemo() {
  serving = varya(['serve', '--demo', '--port', '0', '--json'], { home });
  const [line] = await once(createInterface({ input: serving.stdout }), 'line');
  return JSON.parse(line);
}

async function stopServing() {
  serving.kill('SIGINT');
  return serving;
}

beforeAll(async () => void (started = await serveDemo()));
afterAll(stopServing);

describe.runIf(hasBrowser)('the dashboard', () => {
  let browser, page, faults;
  beforeAll(async () => {
    browser = await launchBrowser();
    ({ page, faults } = await openPage(browser, started.url));
  });
  afterAll(() => browser.close());

  const rows = () => page.locator('[role=row][data-id]');
  const rowCount = () => expect.poll(() => rows().count(), { timeout: 20_000 });
  const logIn = async (email, password) => {
    await page.getByLabel('Электронная почта').fill(email);
    await page.getByLabel('Пароль').fill(password);
    await page.keyboard.press('Enter');
  };

  it('sends a stranger to the login, in Russian, and checks what they type', async () => {
    await page.goto('/projects');
    await logIn('nobody', '');
    await page.getByText('Некорректный адрес электронной почты.').waitFor();
    await logIn(started.demo.login.email, 'wrong password');
    expect(await page.getByRole('alert').textContent()).toContain('Неудачная попытка входа');
  });

  it('leads from the projects to the planted variants', async () => {
    const { name, planted } = (await demo()).samples[0];
    await logIn(started.demo.login.email, started.demo.login.password);
    await page.getByRole('link', { name: 'Demo (synthetic data)' }).click();
    await page.getByRole('link', { name, exact: true }).click();
    await settle(page);
    expect(await rows().locator('[data-field=gene]').allTextContents()).toEqual(
      planted.map(({ gene }) => gene),
    );
    expect(await page.title()).toBe(`${name} · Varya`);
  });

  it('filters on the server, keeps that over a reload, and saves a decision', async () => {
    await page.getByRole('button', { name: 'English' }).click();
    await page.getByRole('combobox', { name: 'Filter' }).fill('clinvar = pathogenic');
    await page.keyboard.press('Enter');
    await rowCount().toBe(1);
    const saved = page.waitForResponse((reply) => reply.request().postData()?.includes('"in_report":true'));
    await rows().getByRole('checkbox').check();
    await saved;
    await page.reload();
    await rows().getByRole('checkbox', { checked: true }).waitFor();
    expect(await rows().allTextContents()).toEqual([expect.stringContaining('Pathogenic')]);
  });

  it('shows a mistake in a filter in place of rows', async () => {
    await page.getByRole('combobox', { name: 'Filter' }).fill('impcat = HIGH');
    await page.keyboard.press('Enter');
    await page.getByText('Did you mean impact?').waitFor();
    expect(await rows().count()).toBe(0);
  });

  it('says that a project is not found, and logs out after asking', async () => {
    await page.goto('/projects/77/samples');
    await page.getByText('Project 77 was not found.').waitFor();
    await page.getByRole('heading', { name: 'Projects' }).waitFor();
    await page.getByRole('button', { name: 'Log out' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Log out' }).click();
    await page.getByLabel('Password').waitFor();
    expect(faults).toEqual([]);
  });
});

describe('a second start of the demo', () => {
  it("reuses everything, and prints the administrator's password no more", async () => {
    expect(await stopServing()).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/(\d+) of \1 planted variants found/),
    });
    const again = await serveDemo();
    expect(again.demo).toEqual(started.demo);
    expect([started.admin.password, again.admin.password]).toEqual([expect.any(String), null]);
    expect((await stopServing()).stderr).not.toContain('aligning');
  });
});
