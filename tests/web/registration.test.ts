import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasBrowser, launchBrowser, openPage } from '../support/browser.js';
import { smtpServer } from '../support/mail.js';
import { testServer } from '../support/server.js';

describe.runIf(hasBrowser)('the links in letters', () => {
  const email = 'new@example.org';
  let browser, page, faults, smtp;
  beforeAll(async () => {
    smtp = await smtpServer();
    const server = await testServer({ env: { VARYA_SMTP_URL: smtp.url } });
    await server.owner.api.setups.updateSettings({ registration_open: true });
    browser = await launchBrowser();
    ({ page, faults } = await openPage(browser, server.url));
  });
  afterAll(() => browser.close());

  async function submit(fields) {
    for (const [name, value] of Object.entries(fields)) await page.locator(`[name=${name}]`).fill(value);
    await page.keyboard.press('Enter');
  }

  it('confirm a new account', async () => {
    await page.goto('/');
    await page.getByRole('button', { name: 'Регистрация' }).click();
    await submit({ email, password: 'first password', password_confirm: 'another' });
    await page.getByText('Пароли должны совпадать.').waitFor();
    await submit({ password_confirm: 'first password' });
    await page.goto((await smtp.next(email)).link);
    expect(await page.getByRole('alert').textContent()).toContain(`${email} подтверждён`);
  });

  it('set a new password', async () => {
    await page.getByRole('button', { name: 'Забыли пароль?' }).click();
    await submit({ email });
    await page.goto((await smtp.next(email)).link);
    await submit({ password: 'second password', password_confirm: 'second password' });
    await page.getByText('Пароль сохранён').waitFor();
    await submit({ email, password: 'second password' });
    await page.getByText('Проектов пока нет').waitFor();
    expect(faults).toEqual([]);
  });
});
