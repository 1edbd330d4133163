import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessFaults, hasBrowser, launchBrowser, logIn, openPage, settle } from '../support/browser.js';
import { actionsOn } from '../support/dashboard.js';
import { wordReport } from '../support/reports.js';
import { PASSWORD } from '../support/server.js';
import { CLASSES, include, OTHER_PATHOGENIC, PATHOGENIC, signingClinic } from '../support/signing.js';

describe.runIf(hasBrowser)('signing in the dashboard, beside a colleague', () => {
  let browser, author, colleague, page, faults, ui, id;
  const point = (name, within = ui.dialog()) => within.getByRole('group', { name, exact: true });
  const conclusion = () => ui.dialog().getByRole('textbox', { name: 'Conclusion' });

  beforeAll(async () => {
    let clinic;
    [browser, clinic] = await Promise.all([launchBrowser(), signingClinic()]);
    ({ author, colleague } = clinic);
    const sample = await clinic.newCase();
    id = sample.id;
    await include(author, id, PATHOGENIC, CLASSES.pathogenic);
    ({ page, faults } = await openPage(browser, clinic.server.url));
    ui = actionsOn(page);
    await logIn(page, author.email, PASSWORD, 'ru');
    await page.goto(`/projects/${sample.project_id}/samples/${id}/report`);
  });
  afterAll(() => browser.close());

  it("lists the open points on the report's page, in both languages", async () => {
    const shown = () => point(`variant:${OTHER_PATHOGENIC}`, page).innerText();
    await expect
      .poll(shown, { timeout: 20_000 })
      .toMatch(/Нужна причина\. BETA c\.7A>T не включён[^]*Включите его/);
    await ui.press('English');
    await expect
      .poll(shown, { timeout: 20_000 })
      .toMatch(/Needs a reason\. BETA c\.7A>T is not in[^]*Include it, or/);
    await settle(page);
    expect(await accessFaults(page)).toEqual([]);
  });

  it('refuses a status that contradicts the findings, and keeps the typed conclusion out of the draft', async () => {
    await ui.press('Close and sign');
    expect(await ui.dialog().innerText()).toMatch(/You sign as Test Author[^]*ALPHA c\.7A>T.* Pathogenic/);
    await conclusion().pressSequentially('A mistaken text.');
    await page.keyboard.press('Escape');
    await ui.sees('Close without saving');
    await ui.submit({}, 'Cancel');
    await ui.fill({ Negative: true });
    await point('status').getByText('so the result is positive').waitFor();
    await ui.press('Sign');
    await ui.dialog().getByText('Not signed. Open points: 2.').waitFor();
    expect(await accessFaults(page)).toEqual([]);
    expect((await colleague.api.reports.review({ id })).conclusion).toBe('');
  });

  it("shows a colleague's change in place of signing, loses no typing, and then signs what it shows", async () => {
    await conclusion().clear();
    await ui.fill({ Positive: true });
    const reason = point(`variant:${OTHER_PATHOGENIC}`).getByRole('textbox');
    await reason.pressSequentially('A pseudogene');
    await colleague.api.classification.classify({
      id,
      variant_id: PATHOGENIC,
      pathogen_class: CLASSES.likely,
      reason: 'Less sure',
    });
    await colleague.api.reports.edit({ id, conclusion: 'Their mistaken words.' });
    await ui.press('Sign');
    await ui
      .dialog()
      .getByRole('row', { name: 'ALPHA c.7A>T: Class Pathogenic Likely pathogenic' })
      .waitFor();
    expect([await reason.inputValue(), (await author.api.samples.get({ id })).status]).toEqual([
      'A pseudogene',
      'open',
    ]);

    expect(await ui.dialog().getByRole('button', { name: 'Sign', exact: true }).isDisabled()).toBe(true);
    await ui.press('Keep mine');
    await ui.submit({}, 'Sign');
    await ui.sees('Signed by Test Author');
    const text = await wordReport(author, id);
    expect(text).toMatch(/Reason: A pseudogene\.[^]*Likely pathogenic/);
    expect(text).not.toContain('mistaken');
    expect(faults).toEqual([]);
  });
});
