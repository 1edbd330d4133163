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
import { screensOf } from '../support/screens.js';
import { inEachForm, pageTables, typeChoices } from '../support/sweeps.js';

const NO_ACCESS = { en: 'You have no access to this page.', ru: 'У вас нет доступа к этой странице.' };
const NOT_FOUND = { en: 'was not found.', ru: 'не найден.' };

describe.runIf(hasBrowser)('every screen', () => {
  let browser, server, screens;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), realSizeServer()]);
    const { project, samples, emails } = server.demo;
    const { api } = await server.as('user');
    for (const { id } of [project, server.large.project])
      await api.projects.share({ id, emails: [emails.expert, emails.support] });
    const { results } = await api.variants.list({ sample_id: samples.child.id, filter: 'impact = HIGH' });
    const somatic = await api.variants.list({ sample_id: samples.tumour.id, filter: 'xMD_relevance = 1' });
    screens = screensOf({
      somaticId: somatic.results[0].id,
      projectId: project.id,
      childId: samples.child.id,
      tumourId: samples.tumour.id,
      variantId: results[0].id,
      databaseId: project.categories[0].id,
      userId: project.owner.id,
      large: server.large,
    });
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

  /** A view is other columns of the same table. */
  const distinct = () => screens.filter(({ path }) => !path.includes('?view='));

  /** Does `visit` on each screen that this role may open, and gathers what it returns. */
  async function sweep(role, chosen, visit) {
    const { page, faults } = await openPage(browser, server.url);
    await logIn(page, server.demo.emails[role], server.demo.password);
    const results = [];
    for (const { name, path } of chosen.filter(({ roles }) => roles.includes(role))) {
      const open = () => follow(page, path).then(() => arrive(page, path));
      await open();
      results.push(...(await visit(page, open)).map((result) => ({ ...result, screen: name })));
    }
    await page.context().close();
    const found = results.flatMap(({ screen, label, faults }) =>
      faults.map((fault) => `${screen}, ${label}: ${fault}`),
    );
    expect([...found, ...faults]).toEqual([]);
    return results;
  }

  it('pages every table, with the page in the address', { timeout: 240_000 }, async () => {
    const results = await sweep('admin', distinct(), pageTables);
    // These lists are each person's own, and only the demo's user has long ones.
    const short = new Set(results.filter(({ isPaged }) => !isPaged).map(({ screen }) => screen));
    const own = await sweep(
      'user',
      screens.filter(({ name }) => short.has(name)),
      pageTables,
    );
    const unpaged = [...short].filter(
      (name) => !own.some(({ screen, isPaged }) => screen === name && isPaged),
    );
    expect(unpaged.sort()).toEqual([
      'coverage-table',
      'files-storages',
      'signed-reports',
      'validation',
      'variants-somatic',
    ]);
  });

  it('types into every choice box, on the screens and in their forms', { timeout: 240_000 }, async () => {
    const forms = new Set();
    const typedBefore = new Set();
    const results = await sweep('admin', distinct(), async (page, open) => {
      const found = await typeChoices(page, page.locator('main'), typedBefore, open);
      const inForms = new Set();
      await inEachForm(page, async (dialog) => {
        const fields = (await dialog.locator('label').allTextContents()).join();
        if (!forms.has(fields)) found.push(...(await typeChoices(page, dialog, inForms)));
        forms.add(fields);
      });
      return found;
    });
    const typed = results.filter(({ isTyped }) => isTyped).map(({ label }) => label);
    expect(typed).toEqual(
      expect.arrayContaining(['HPO terms', 'Father', 'Consequence', 'Callers', 'Preset']),
    );
  });
});
