import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  accessFaults,
  arrive,
  follow,
  hasBrowser,
  launchBrowser,
  logIn,
  openPage,
} from '../support/browser.js';
import { realSizeServer } from '../support/demo.js';
import { screensOfRealSize } from '../support/screens.js';

const NO_ACCESS = { en: 'You have no access to this page.', ru: 'У вас нет доступа к этой странице.' };
const NOT_FOUND = { en: 'was not found.', ru: 'не найден.' };

describe.runIf(hasBrowser)('every screen', () => {
  let browser, server, screens;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), realSizeServer()]);
    screens = await screensOfRealSize(server);
  }, 240_000);
  afterAll(() => browser.close());

  const visits = ['user', 'expert', 'support', 'admin'].flatMap((role) =>
    ['ru', 'en'].map((language) => [role, language]),
  );

  it.each(visits)(
    'opens cleanly, or is refused, for %s in %s',
    { timeout: 240_000 },
    async (role, language) => {
      const { page, faults } = await openPage(browser, server.url);
      // Between them, these two visits have both themes, both languages and every screen.
      const asksAxe = ['admin en', 'user ru'].includes(`${role} ${language}`);
      await page.emulateMedia({ colorScheme: language === 'en' ? 'dark' : 'light' });
      await logIn(page, server.demo.emails[role], server.demo.password, language);
      const found = [];
      for (const { name, path, roles } of screens) {
        await follow(page, path);
        // Support sees no patient, even in a project that is shared with it.
        const isHidden = role === 'support' && /^\/projects\/\d/.test(path);
        if (isHidden || !roles.includes(role)) {
          const hasText = (roles.includes(role) ? NOT_FOUND : NO_ACCESS)[language];
          await page.waitForURL((url) => url.pathname === '/projects');
          const alert = page.getByRole('alert').filter({ hasText });
          await alert.getByRole('button').click();
          await alert.waitFor({ state: 'detached' });
          continue;
        }
        if (name === 'variant-reads') await page.locator('[data-browser=shown]').waitFor();
        await arrive(page, path);
        const text = await page.locator('main').innerText();
        const problems = [
          ...faults.splice(0),
          ...(page.url() === server.url + path ? [] : [`led to ${page.url()}`]),
          ...(await page
            .locator('.MuiAlert-colorError[role=alert], div[role=alert]:not(.MuiAlert-root)')
            .allInnerTexts()),
          ...(text.match(/{{\w+}}|undefined|NaN|\[object/g) ?? []),
          ...(language === 'en' ? (text.match(/[а-яё]+/gi) ?? []) : []),
          ...(asksAxe ? await accessFaults(page) : []),
        ];
        found.push(...problems.map((problem) => `${name}: ${problem}`));
      }
      await page.context().close();
      expect(found).toEqual([]);
    },
  );
});
