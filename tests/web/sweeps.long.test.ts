import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { arrive, follow, hasBrowser, launchBrowser, logIn, openPage } from '../support/browser.js';
import { realSizeServer } from '../support/demo.js';
import { screensOfRealSize } from '../support/screens.js';
import { inEachForm, pageTables, typeChoices } from '../support/sweeps.js';

describe.runIf(hasBrowser)('a sweep of the screens', () => {
  let browser, server, screens;
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), realSizeServer()]);
    screens = await screensOfRealSize(server);
  }, 240_000);
  afterAll(() => browser.close());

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
      'mine',
      'signed-reports',
      'validation',
      'variants-somatic',
      'webhooks',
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
