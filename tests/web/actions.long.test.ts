import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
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
import { demo, plantedVcf } from '../support/server.js';

describe.runIf(hasBrowser)("the dashboard's forms and actions", () => {
  let browser, server, api, page, faults, ui, samples, samplesPath;
  const go = (path) => follow(page, path).then(() => settle(page));
  const pageOf = (part, tab) => `${samplesPath}/${samples[part].id}/${tab}`;
  const cells = (field) => ui.rows().locator(`[data-field=${field}]`).allInnerTexts();
  const eventually = (read) => expect.poll(read, { timeout: 20_000 });
  const gone = (text) => ui.row(text).waitFor({ state: 'detached' });
  const remove = async (text) => (await ui.act(text, 'Delete'), await ui.submit({}, 'Delete'), gone(text));

  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), demoServer()]);
    ({ api } = await server.as('admin'));
    ({ samples } = server.demo);
    samplesPath = `/projects/${server.demo.project.id}/samples`;
    ({ page, faults } = await openPage(browser, server.url, { width: 1920, height: 1080 }));
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    ui = actionsOn(page);
    await logIn(page, server.demo.emails.admin, server.demo.password);
  }, 240_000);
  beforeEach(() => go('/account'));
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser.close());

  it('keep the filter panel and the text in step, with what each clause removes, as a preset', async () => {
    await go(pageOf('child', 'variants'));
    const panel = page.getByRole('complementary');
    await ui.fill({ 'Impact at least': 'HIGH', 'Gene lists': 'Synthetic genes' }, panel);
    const filter = page.getByRole('combobox', { name: 'Filter' });
    await eventually(() => filter.inputValue()).toMatch(/gene in @.*impact >= HIGH/);
    const { count, total } = await api.variants.list({
      sample_id: samples.child.id,
      filter: await filter.inputValue(),
    });
    await ui.sees(`${count} of ${total}`);
    const removed = () =>
      page.getByRole('group', { name: 'What each clause removes' }).locator('b').allInnerTexts();
    await eventually(async () =>
      (await removed()).reduce((sum, text) => sum + Number(text.slice(1)), 0),
    ).toBe(total - count);

    await ui.press('Manage presets');
    await ui.pick('Save as a preset');
    await ui.submit({ Name: 'Ours' });
    await filter.fill('read_depth >= 70');
    await filter.press('Enter');
    await eventually(() => panel.getByLabel('Depth at least').inputValue()).toBe('70');
    await ui.fill({ Preset: 'Ours' }, page);
    await eventually(() => ui.rows().count()).toBe(count);
  });

  it('sort on the server, keep the chosen columns over a reload, and export them', async () => {
    await go(pageOf('child', 'variants'));
    await page.locator('[role=columnheader][data-field=gene]').click();
    await page.waitForURL(/ordering=gene/);
    await page.locator('[role=columnheader][data-field=gene][aria-sort=ascending]').click();
    await eventually(async () => (await cells('gene'))[0]).toBe('SYNTH5');
    await ui.press('Columns');
    expect(await accessFaults(page)).toEqual([]);
    await ui.dialog().getByLabel('Protein', { exact: true }).click();
    await ui.submit();
    await page.reload();
    await settle(page);
    expect([(await cells('gene'))[0], await cells('protein')]).toEqual(['SYNTH5', []]);

    await ui.press('Export');
    const { text } = await ui.downloaded(() => ui.pick('Whole table to TXT'));
    expect(text.trim().split('\n')).toHaveLength(samples.child.planted.length + 1);
    await ui.press('Export');
    await ui.pick('This page to the clipboard');
    await ui.sees('Copied.');
    // The server spells 1 as 1.0.
    const valuesOf = (table) => table.split(/(\t|\n)/).map((cell) => Number(cell) || cell);
    expect(valuesOf(await page.evaluate('navigator.clipboard.readText()'))).toEqual(valuesOf(text));
  });

  it("decide a criterion, step to the next variant, and draw the parents' reads", async () => {
    await go(pageOf('child', 'variants'));
    await ui.link('c.151G>T');
    await ui.press('Show all 26');
    const suggested = Number(/points: (\d+)/.exec(await page.getByText(/^Suggested: /).innerText())[1]);
    await page.getByRole('combobox', { name: 'PVS1' }).click();
    await page.getByRole('option', { name: 'Strong', exact: true }).click();
    await ui.sees(`(points: ${suggested - 4})`);
    await ui.press('Comment, note and confirmation');
    await ui.submit({
      'Comment (printed)': '<b>Seen</b>',
      Confirmation: 'pending',
      'Confirmed by': 'Sanger',
    });
    await ui.sees('<b>Seen</b>');
    await ui.sees('pending · Sanger');
    await ui.press('Next variant');
    await ui.sees('SYNTH1 c.330C>G');
    await page.keyboard.press('?');
    await ui.dialog().getByText('Show the reads').waitFor();
    await page.keyboard.press('Escape');
    await ui.dialog().waitFor({ state: 'detached' });
    const range = page.waitForResponse((reply) =>
      reply.url().includes(`/${samples.father.id}/browser/reads/`),
    );
    await page.keyboard.press('g');
    expect((await range).status()).toBe(200);
    await ui.sees('Mother: SYNTH-A');
  });

  it('ask before closing as positive with nothing, ask why a failed sample is reported, and reopen', async () => {
    await go(pageOf('shallow', 'report'));
    await ui.press('Close and sign');
    await ui.fill({ Positive: true });
    for (const reason of await ui.dialog().getByRole('textbox', { name: 'Reason, printed' }).all())
      await reason.fill('No more DNA.');
    expect(await ui.dialog().innerText()).toContain('The sample failed quality control');
    await ui.press('Sign');
    await ui.sees('positive anyway?');
    await ui.press('Add the finding');
    await ui.dialog().getByLabel('Method', { exact: true }).waitFor();
    await ui.submit({
      Method: 'MLPA',
      Gene: 'SYNTH1',
      Change: 'Exon 2 deleted',
      Pathogenicity: 'Likely pathogenic',
    });
    await ui.dialog().getByText('SYNTH1 Exon 2 deleted').waitFor();
    await ui.submit({}, 'Sign');
    await ui.sees('closed: positive');
    await ui.press('Reopen');
    await ui.submit({ Reason: 'The wording.' }, 'Reopen');
    await ui.sees('SYNTH1 Exon 2 deleted · MLPA');
    await ui.press('Edit');
    await ui.submit({ Conclusion: 'A deletion.', 'Gene lists reviewed': 'Synthetic genes' });
    await ui.sees('Synthetic genes (1)');
    await ui.press(`Download ${samples.shallow.id}-1`);
    expect((await ui.downloaded(() => ui.pick('PDF, Russian'))).text).toMatch(/^%PDF/);
  });

  it('add a sample from a VCF, edit it, import its patient, export it, and bring it back from the trash', async () => {
    const name = '<img src=x> =1+1';
    const calls = scratchFile(
      'calls.vcf',
      readFileSync(await plantedVcf(), 'utf8').replace('PASS', 'LowQual'),
    );
    await go(samplesPath);
    await ui.press('Add a sample');
    expect(await accessFaults(page)).toEqual([]);
    await ui.fill({ Name: name, 'Or a VCF, BAM or CRAM': { file: calls } });
    const header = readFileSync(calls, 'utf8').replace(/^[^#].*\n/gm, '');
    await ui.fill({ 'Another VCF of this sample': { file: scratchFile('copies.vcf', header) } });
    await ui.press('Save');
    await ui.sees('The price of the analysis');
    await ui.submit({ "Don't ask again": true }, 'Pay and analyse');
    await ui.row(name).getByText('done').waitFor({ timeout: 100_000 });
    await ui.link(name);
    expect(await ui.rows().getByRole('img', { name: 'A doubtful call: LowQual' }).count()).toBe(1);
    await go(samplesPath);
    await ui.act(name, 'Edit');
    await ui.submit({ Sex: 'female', Doctor: 'Synthetic doctor', 'Date received': '4.03.2025' });

    await ui.press('Import');
    await ui.pick('Import patient data');
    const file = scratchFile(
      'patients.csv',
      `name;full_name;year_of_birth\n${name};Synthetic One;1990\nSYNTH-B;X;never\n`,
    );
    await ui.submit({ 'Choose a file': { file } }, 'Preview');
    await ui.row('errors in the data').getByRole('checkbox').click();
    await ui.submit({}, 'Import');
    const [saved] = (await api.samples.list({ search: 'img' })).results;
    expect(saved.imported.further).toHaveLength(1);
    expect(saved).toMatchObject({
      gender: 'female',
      admission_date: '2025-03-04',
      full_name: 'Synthetic One',
    });

    await ui.row(name).getByRole('checkbox').check();
    await ui.press('Selected: 1');
    await ui.pick('Export samples');
    expect((await ui.downloaded(() => ui.submit({ Format: 'TSV' }, 'Export'))).text).toContain(
      'Synthetic One',
    );
    await remove(name);
    await go('/projects/trash');
    await ui.act(name, 'Restore');
    await gone(name);
    expect((await api.samples.get({ id: saved.id })).name).toBe(name);
  });

  it('import a pedigree, and cluster the chosen samples', async () => {
    await go(samplesPath);
    await ui.press('Import');
    await ui.pick('Import a pedigree');
    const file = scratchFile(
      'family.ped',
      'F SYNTH-NEW SYNTH-B SYNTH-A 2 2\nF SYNTH-A 0 0 2 1\nF SYNTH-B 0 0 1 1\n',
    );
    await ui.submit({ 'Choose a file': { file } }, 'Preview');
    await ui.submit({}, 'Import');
    await eventually(() => api.samples.get({ id: samples.unanalysed.id })).toMatchObject({
      father_id: samples.father.id,
    });
    for (const name of ['SYNTH-A', 'SYNTH-B']) await ui.row(name).getByRole('checkbox').check();
    await ui.press('Selected: 2');
    await ui.pick('Cluster table');
    await eventually(async () => (await page.locator('th.sample').allInnerTexts()).sort()).toEqual([
      'SYNTH-A',
      'SYNTH-B',
    ]);
  });

  it('add, edit, import and delete mutations', async () => {
    await go('/mutations-base');
    await ui.link('Synthetic mutations');
    await ui.press('Add a mutation');
    await ui.submit({ Variant: 'SYNTH5_T1.1:c.364C>T', Pathogenicity: 'Likely pathogenic', Artefact: true });
    await ui.act('c.364C>T', 'Edit');
    await ui.submit({ 'Conclusion (germline)': 'Edited.' });
    await ui.act('Edited.', 'Details and history');
    await ui.dialog().getByText('→ Edited.').waitFor();
    await ui.submit({}, 'Close');
    await ui.press('More');
    const { text } = await ui.downloaded(() => ui.pick('Export as TSV'));
    await remove('c.364C>T');
    await ui.press('More');
    await ui.pick('Import mutations');
    const build = server.demo.project.genome_version;
    await ui.submit(
      {
        'Choose a file': { file: scratchFile('base.tsv', text) },
        "Genome build of the file's positions": build,
      },
      'Preview',
    );
    await ui.press('Show the rows');
    await ui.submit({}, 'Import');
    await ui.row('Edited.').waitFor();
  });

  it.each([
    ['/projects/phenotypes', 'Add a phenotype', { 'HPO terms': 'HP:0001250' }],
    [
      '/projects/gene-lists',
      'Add a gene list',
      { Genes: 'SYNTH1 SYNTH2', "Check against a project's genes": 'Demo' },
    ],
    ['/mutations-base', 'Add a database', { Genome: 'synthetic-demo' }],
    ['/projects', 'Add a project', { Genome: 'synthetic-demo' }],
    ['/administration/organizations', 'Add an organisation', {}],
    [
      '/administration/plan-rates',
      'Add a tariff',
      { 'Size up to, GB': '0,5', Price: '10', 'Each GB above it': '1' },
    ],
    [
      '/administration/panels',
      'Add a panel',
      async () => ({ 'Short name': 'made', 'Targets (BED)': { file: (await demo()).bed }, Cores: '2' }),
    ],
  ])('add, rename and delete at %s', async (path, button, values) => {
    await go(path);
    await ui.press(button);
    await ui.fill({ Name: 'Made here' });
    expect(await accessFaults(page)).toEqual([]);
    await ui.submit(typeof values === 'function' ? await values() : values);
    await ui.act('Made here', 'Edit');
    await ui.submit({ Name: 'Renamed here' });
    await remove('Renamed here');
  });

  it('make a template from the starter', async () => {
    await go('/administration/report-templates');
    const { name, path } = await ui.downloaded(() => ui.press('Download the starter'));
    await ui.press('Add a template');
    await ui.submit({
      Name: 'Letterhead',
      'Choose a file': { file: scratchFile(name, readFileSync(path)) },
      Default: true,
    });
    expect(await ui.row('Letterhead').innerText()).toContain(name);
  });

  it('add a user, change them, and give them a package and revoke it', async () => {
    await go('/administration/users');
    await ui.press('Add a user');
    await ui.submit({ 'E-mail': 'added@example.org', Password: 'a long password', Role: 'expert' });
    await ui.act('added@', 'Edit');
    await ui.submit({ 'Discount, %': '15', 'May log in': false });
    await ui.row('added@').getByText('disabled').waitFor();
    await ui.act('added@', 'Balance operations');
    await ui.press('Add a package');
    await ui.submit({ Name: 'Ten analyses', 'Number of analyses': '10' });
    await ui.press('Prepaid packages');
    await ui.act('Ten analyses', 'Revoke');
    await ui.submit({}, 'Revoke');
    await eventually(() => cells('available')).toEqual(['0']);
    expect(await cells('revokedAt')).toEqual([expect.stringMatching(/^\d\d\.\d\d\.\d{4}$/)]);
  });

  it('log in as a user and come back with no refusal, and find it in the trail, whole', async () => {
    const { emails, project } = server.demo;
    await go('/administration/users');
    await ui.act(emails.user, 'Log in as this user');
    await ui.row(project.name).waitFor();
    await settle(page);
    expect(await page.getByText('no access').count()).toBe(0);
    await ui.press('Actions', ui.row(project.name));
    expect(await page.getByRole('menuitem').allInnerTexts()).not.toContain('Share');
    await page.keyboard.press('Escape');
    await go('/billing');
    await ui.link('Analysis of sample “SYNTH-A”');
    expect(page.url()).toContain(pageOf('mother', 'quality'));
    await follow(page, '/administration/users');
    await ui.sees('no access');
    await page
      .getByRole('alert')
      .getByRole('button', { name: /^Return/ })
      .click();
    await page.getByRole('link', { name: 'Administration' }).waitFor();

    await go('/administration/audit?search=SYNTH-A');
    const cell = ui.row('looked at the quality').first().locator('[data-field=description]');
    expect(await cell.innerText()).toBe(
      `Demo admin (${emails.admin}), logged in as Demo user (${emails.user}), looked at the quality of sample “SYNTH-A” in project “${project.name}”.`,
    );
    await page.setViewportSize({ width: 900, height: 768 });
    await eventually(() =>
      cell.evaluate((node) => node.clientWidth < 800 && node.scrollWidth <= node.clientWidth),
    ).toBe(true);
    await page.setViewportSize({ width: 1920, height: 1080 });
  });

  it('offer sharing only to those who may share, and tell support why it has no samples', async () => {
    const { emails, password, project } = server.demo;
    const offered = async (actions, within) => {
      await actions.press('Actions', actions.row(project.name));
      await within.getByRole('menuitem').first().waitFor();
      const labels = await within.getByRole('menuitem').allInnerTexts();
      await within.keyboard.press('Escape');
      return labels;
    };
    await go('/projects');
    expect(await offered(ui, page)).toContain('Share');
    const expert = (await openPage(browser, server.url)).page;
    await logIn(expert, emails.expert, password);
    expect(await offered(actionsOn(expert), expert)).not.toContain('Share');
    await expert.close();

    await go('/administration/users');
    await ui.act(emails.support, 'Log in as this user');
    await ui.sees(`You are logged in as ${emails.support}`);
    await go('/administration/validation');
    await ui.press('New validation');
    await ui.sees('only those of its own projects');
    await ui.submit({}, 'Cancel');
    await ui.press('Return to my account');
    await page.getByText('You are logged in as').waitFor({ state: 'detached' });
  });

  it('give a failed check its row, and keep the threshold in a chart that is all under it', async () => {
    await go(pageOf('shallow', 'quality'));
    const { checks, coverage } = await api.analyses.qc({ id: samples.shallow.id });
    const failed = checks.filter(({ verdict }) => verdict === 'fail');
    expect(failed.map(({ name }) => name)).toContain('percent_at_min_depth');
    const rows = page.getByRole('row').filter({ has: page.getByText('fail', { exact: true }) });
    expect(await rows.count()).toBe(failed.length);
    expect(await rows.last().innerText()).toMatch(/the panel's depth\s+[\d.]+%\s+≥ 50/);

    await go(pageOf('shallow', 'coverage/barchart'));
    const { results } = await api.coverage.genes({ id: samples.shallow.id });
    expect(Math.max(...results.map(({ mean_dp }) => mean_dp))).toBeLessThan(coverage.min_depth);
    const line = await page.locator('.MuiChartsReferenceLine-line').boundingBox();
    const axis = await page.locator('.MuiChartsAxis-directionY .MuiChartsAxis-line').boundingBox();
    expect(line.y).toBeGreaterThan(axis.y);
  });

  it('run a validation, show its result, and accept it', async () => {
    await go('/administration/validation');
    await ui.press('New validation');
    await ui.submit({ Sample: 'SYNTH-B', 'True variants (VCF)': { file: await plantedVcf(1) } }, 'Run');
    await ui.row('SYNTH-B').getByText('done').waitFor({ timeout: 100_000 });
    await ui.act('SYNTH-B', 'Result');
    await ui.sees('The calls agree with the truth.');
    const count = String(samples.father.planted.length);
    const figures = ui.dialog().getByRole('table');
    expect((await figures.getByRole('columnheader').allInnerTexts()).slice(1, 5)).toEqual([
      'TP',
      'FN',
      'Right calls',
      'FP',
    ]);
    expect((await figures.getByRole('row').last().getByRole('cell').allInnerTexts()).slice(1, 5)).toEqual([
      count,
      '0',
      count,
      '0',
    ]);
    await ui.submit({}, 'Close');
    await ui.act('SYNTH-B', 'Edit');
    await ui.submit({ Verdict: 'accepted' });
    await ui.row('SYNTH-B').getByText('accepted').waitFor();
  });

  it('say in the table why a validation failed', async () => {
    await go('/administration/validation');
    await ui.press('New validation');
    const truth = {
      'True variants (VCF)': { file: await plantedVcf(2) },
      "Sample's name in that VCF": 'NOBODY',
    };
    await ui.submit({ Sample: 'SYNTH-C', ...truth }, 'Run');
    await ui
      .row('SYNTH-C')
      .getByText(/NOBODY/)
      .waitFor({ timeout: 100_000 });
  });

  it('mark an alert as reviewed', async () => {
    await go('/alerts');
    await ui.act('SYNTH-C', 'Mark as reviewed');
    await ui.submit({ 'What was done about it': 'Told the clinic.' });
    await gone('SYNTH-C');
    await page.getByLabel('With dismissed and answered').click();
    await ui.sees('Told the clinic.');
  });

  it('make a token that works until it is revoked', async () => {
    await ui.press('New token');
    await ui.submit({ Name: 'Script' });
    const script = server.client({ token: await page.getByLabel('VARYA_TOKEN').inputValue() });
    await ui.submit({}, 'Close');
    expect((await script.api.accounts.me()).email).toBe(server.demo.emails.admin);
    await ui.press('Revoke');
    await ui.submit({}, 'Revoke');
    await ui.sees('A token lets a script');
    await expect(script.api.accounts.me()).rejects.toThrow();
  });

  it("say so when a screen's code cannot be fetched, and load it on a second try", async () => {
    await page.route('**/ReferencesScreen*.js', (route) => route.abort());
    await follow(page, '/administration/references');
    await ui.sees('This screen could not be loaded');
    faults.splice(0);
    await page.unrouteAll();
    await ui.press('Try again');
    await ui.sees('synthetic-demo');
  });

  it('show a failed list with a way to try again, and read well in the dark', async () => {
    await page.route('**/api/projects/projects/**', (route) => route.fulfill({ status: 503 }));
    await go('/projects?search=demo');
    await ui.sees('Server error 503');
    faults.splice(0);
    await page.unrouteAll();
    await ui.press('Try again');
    await ui.row('Demo').waitFor();
    await ui.press('Light or dark');
    for (const path of [samplesPath, pageOf('child', 'variants'), pageOf('shallow', 'coverage/schema')]) {
      await go(path);
      expect(await accessFaults(page)).toEqual([]);
    }
  });
});
