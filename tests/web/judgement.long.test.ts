import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import {
  accessFaults,
  follow,
  hasBrowser,
  launchBrowser,
  logIn,
  openPage,
  settle,
} from '../support/browser.js';
import { actionsOn } from '../support/dashboard.js';
import { demoServer } from '../support/demo.js';
import { scratchFile } from '../support/files.js';
import { wordReport } from '../support/reports.js';

describe.runIf(hasBrowser)("a panel's class, the doctor's report and its exports, in the dashboard", () => {
  let browser, server, admin, page, faults, ui, samples, samplesPath;
  const go = (path) => follow(page, path).then(() => settle(page));
  const pageOf = (part, tab) => `${samplesPath}/${samples[part].id}/${tab}`;

  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), demoServer()]);
    admin = await server.as('admin');
    ({ samples } = server.demo);
    samplesPath = `/projects/${server.demo.project.id}/samples`;
    ({ page, faults } = await openPage(browser, server.url));
    ui = actionsOn(page);
    await logIn(page, server.demo.emails.admin, server.demo.password);
  }, 240_000);
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser.close());

  it("accepts the panel's class, chooses the disease and rewords a next step, and the draft follows", async () => {
    await go(pageOf('child', 'variants'));
    await ui.link('c.364C>T');
    await ui.press('Accept');
    await ui.sees('Accepted from');
    await ui.press('Comment, note and confirmation');
    await ui.submit({ 'Disease in the report': 'Synthetic developmental disorder' });

    await go('/administration/report-templates');
    await ui.press('Next steps');
    await page
      .getByRole('row', { name: /de novo/ })
      .getByRole('button', { name: 'Edit' })
      .click();
    await page.getByRole('textbox', { name: 'English' }).fill('Call us <b>today</b>.');
    await ui.press('Save');
    await page.getByRole('cell', { name: 'Call us <b>today</b>.' }).waitFor();
    expect(await accessFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');

    const { id } = samples.child;
    expect((await admin.api.reports.review({ id })).variants).toMatchObject([
      { disease: expect.stringMatching(/^MONDO:/) },
    ]);
    expect(await wordReport(admin, id, { language: 'en' })).toMatch(
      /SYNTH5: Call us &lt;b&gt;today[^]*PVS1: /,
    );
  });

  it("asks a parent about the child's variant, and adds it to the referral", async () => {
    await go(pageOf('mother', 'family'));
    await page.getByLabel('Variant', { exact: true }).fill('SYNTH5 c.364C>T');
    await page.keyboard.press('Enter');
    await ui.sees(/absent/i);
    await ui.press('Add to the referral');
    await expect
      .poll(async () => (await admin.api.samples.get({ id: samples.mother.id })).familial_variants)
      .toHaveLength(1);
  });

  it('exports a signed report, and takes its phenopacket in for a new sample', async () => {
    await go('/projects/reports');
    await ui.press('ClinVar submission');
    await ui.submit({}, 'Download');
    await ui.sees('no file was made');
    await page.keyboard.press('Escape');
    const { text } = await ui.downloaded(() => ui.act(samples.signed.name, 'Phenopacket'));

    await go(samplesPath);
    await ui.press('Import');
    await ui.pick('Import patient data');
    await ui.submit(
      {
        'Choose a file': { file: scratchFile('case.json', text) },
        "A phenopacket's sample": 'From a packet',
      },
      'Preview',
    );
    await ui.sees('will be created');
  });
});
