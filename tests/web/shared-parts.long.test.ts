// The table, the choice box, the form and the filter, on a laboratory of real size.
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { seedRealSize } from '../../src/cli/demo/real-size/seed.js';
import { hasBrowser, launchBrowser, logIn, openPage, settle, throttle } from '../support/browser.js';
import { actionsOn } from '../support/dashboard.js';
import { realSizeServer } from '../support/demo.js';
import { scratchFile } from '../support/files.js';

describe.runIf(hasBrowser)('the shared parts', () => {
  let browser, server, user, admin, page, faults, ui, samples, exome;
  const tabs = {};
  const soon = (read) => expect.poll(read, { timeout: 20_000 });
  const box = (name, within = page) => within.getByRole('combobox', { name, exact: true });
  const field = (name, within = page) => within.getByRole('textbox', { name, exact: true });
  const chips = (within) => within.locator('.MuiAutocomplete-tag').allInnerTexts();
  const range = () => page.locator('main .MuiTablePagination-displayedRows').innerText();
  const open = (path) => page.goto(path).then(() => settle(page));
  const tick = (name) => ui.row(name).getByRole('checkbox').check();
  const paste = (input, text) =>
    input.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  async function search(text) {
    await page.getByRole('searchbox', { name: 'Search' }).selectText();
    await page.keyboard.type(`${text}\n`);
    await settle(page);
  }
  /** Goes on in the tab of this role. */
  async function become(role) {
    if (!tabs[role]) {
      tabs[role] = await openPage(browser, server.url);
      await logIn(tabs[role].page, server.demo.emails[role], server.demo.password);
    }
    ({ page, faults } = tabs[role]);
    ui = actionsOn(page);
  }

  beforeAll(async () => {
    [browser, server] = await Promise.all([launchBrowser(), realSizeServer()]);
    user = (await server.as('user')).api;
    admin = (await server.as('admin')).api;
    samples = `/projects/${server.large.project.id}/samples`;
    exome = `${samples}/${server.large.trio.child.id}/variants`;
  }, 300_000);
  afterAll(() => browser.close());
  beforeEach(() => become('user'));
  afterEach(async () => {
    await throttle(page);
    expect(faults.splice(0)).toEqual([]);
  });

  it('have a whole laboratory to work on, though its first start was cut short', async () => {
    const { project, trio, planted, shared, database } = server.large;
    expect(project.samples_count).toBe(303);
    expect(trio.child.variants_count).toBeGreaterThan(20_000);
    expect(database.mutations_count).toBeGreaterThan(2000);

    const child = { sample_id: trio.child.id };
    const rowOf = async ({ id }) => (await user.variants.list({ ...child, id })).results[0];
    expect(await rowOf(planted.maternal)).toMatchObject({ hz: 'het', mother: 'het', father: 'ref' });
    expect(await rowOf(planted.paternal)).toMatchObject({ hz: 'het', mother: 'ref', father: 'het' });
    expect(await rowOf(planted.deNovo)).toMatchObject({ func: 'stop_gained', models: 'sporadic' });
    expect(await rowOf(planted.homozygous)).toMatchObject({ hz: 'hom', models: 'autosomal_recessive' });
    const ranked = await user.variants.list({ ...child, ordering: ['-rank_score'], page_size: 2 });
    expect(ranked.results.map(({ id }) => id).sort()).toEqual(
      [planted.maternal.id, planted.paternal.id].sort(),
    );

    const counts = async () => ({
      carriers: (await admin.search.variants({ query: shared.id })).count,
      alerts: (await user.alerts.list({ project_id: project.id })).count,
      ledger: (await user.billing.operations()).count,
      projects: (await user.projects.list()).count,
      trash: (await user.trash.list({ kind: 'samples' })).count,
      users: (await admin.users.list()).count,
      panels: (await admin.panels.list()).count,
    });
    await soon(async () => Math.min(...Object.values(await counts()))).toBeGreaterThan(25);
    const before = await counts();
    await seedRealSize(server.owner, server.home, server.demo);
    expect(await counts()).toEqual(before);
  });

  describe('a table', () => {
    it('keeps its page through a reload and a second tab, and leaves a page that is past the end', async () => {
      await open(samples);
      await ui.press('Next page');
      await soon(range).toBe('51–100 of 303');
      await page.reload();
      await soon(range).toBe('51–100 of 303');
      const second = await page.context().newPage();
      await second.goto(page.url());
      await second.getByText('51–100 of 303').waitFor();
      await second.close();
      await open(`${samples}?page=99`);
      await ui.row('SYNTH-EXOME-MOTHER').waitFor();
      expect(page.url()).toContain('page=7');
    });

    it('keeps ticks through searches and a visit to a sample, and names what an export leaves out', async () => {
      await open(samples);
      await tick('S300');
      await search('S002');
      await tick('S002');
      await search('S003');
      await tick('S003');
      await ui.link('S003');
      await page.goBack();
      await ui.press('Selected: 3');
      await ui.pick('Download VCFs');
      expect(await ui.dialog().innerText()).toMatch(/1 of the 3 samples[^]*S300\s+It has no result yet/);
      const { path } = await ui.downloaded(() => ui.press('Go on with the other 2'));
      const { stdout } = await execa('python3', ['-m', 'zipfile', '--list', path]);
      expect(stdout.match(/S\d+\.vcf\.gz/g).sort()).toEqual(['S002.vcf.gz', 'S003.vcf.gz']);

      await search('S00');
      await ui.press('Clear the selection');
      await tick('S004');
      await ui.press('Select all 9');
      await ui.sees('Selected: 9');
    });

    it('shows a tick into the report at once on a slow line, and saves its undoing', async () => {
      const { id } = server.large.planted.deNovo;
      await open(`${exome}?filter=gene+%3D+SYNX1130`);
      await throttle(page, { latencyMs: 500 });
      const inReport = page.getByRole('checkbox', { name: id });
      const undone = page.waitForResponse((reply) =>
        reply.request().postData()?.includes('"in_report":false'),
      );
      await inReport.check();
      await inReport.uncheck();
      await undone;
      const { results } = await user.variants.list({ sample_id: server.large.trio.child.id, id });
      expect(results[0].in_report).toBe(false);
    });

    it("gives the ticked samples to the header's cluster table", async () => {
      await become('admin');
      await open(`${samples}?search=S01`);
      await tick('S011');
      await tick('S012');
      await ui.press('Cluster table');
      await page.waitForURL(/table-mode/);
      await settle(page);
      expect(new Set((await page.locator('main').innerText()).match(/S0\d\d/g))).toEqual(
        new Set(['S011', 'S012']),
      );
    });

    it('restores the ticked samples of the trash, and answers for each that it could not', async () => {
      await user.samples.create({ project_id: server.large.project.id, name: 'Synthetic mistake 02' });
      const { id } = await user.samples.create({
        project_id: server.large.project.id,
        name: 'T1',
        full_name: 'Olga Petrova',
      });
      await user.trash.deleteSample({ id });
      await open('/projects/trash?search=Petrova+Olga');
      await ui.row('T1').waitFor();
      await open('/projects/trash?ordering=name');
      expect(await ui.row('mistake 01').innerText()).toContain(server.large.project.name);
      for (const name of ['mistake 01', 'mistake 02', 'mistake 03']) await tick(name);
      await ui.press('Selected: 3');
      await ui.pick('Restore');
      await ui.dialog().waitFor();
      expect(await ui.dialog().locator('tbody th, tbody td:first-child').allInnerTexts()).toEqual([
        'Synthetic mistake 02',
      ]);
      await ui.press('Close');
      await ui.sees('Selected: 1');
      expect((await user.samples.list({ search: 'Synthetic mistake' })).count).toBe(3);
    });
  });

  describe('a choice box', () => {
    const termsOf = async (name) =>
      (await user.phenotypes.list({ search: name })).results[0]?.terms.map((term) => term.name);
    async function addPhenotype(name) {
      await open('/projects/phenotypes');
      await ui.press('Add a phenotype');
      await field('Name').fill(name);
      await box('HPO terms').focus();
    }

    it('takes what is typed ahead of a slow line, and the form waits for it', async () => {
      await addPhenotype('Typed ahead');
      await throttle(page, { latencyMs: 600 });
      await page.keyboard.type('renal cyst\nsevere lung fibrosis\n');
      await ui.submit();
      expect((await termsOf('Typed ahead')).sort()).toEqual([
        'Synthetic renal cyst',
        'Synthetic severe lung fibrosis',
      ]);
    });

    it('takes a pasted list, and is not saved past a name that it does not know', async () => {
      await addPhenotype('Pasted');
      await paste(box('HPO terms'), 'HP:9000001, hp:9000002\nsynthetic BONE cyst\r\nno such sign');
      await ui.sees('Not among the options: no such sign.');
      await ui.press('Save');
      expect(await chips(ui.dialog())).toHaveLength(3);
      expect(await termsOf('Pasted')).toBeUndefined();
      await box('HPO terms').press('Escape');
      await ui.submit();
      expect(await termsOf('Pasted')).toEqual([
        'Synthetic adrenal abnormality',
        'Synthetic adrenal atrophy',
        'Synthetic bone cyst',
      ]);
    });

    it('takes the exact name before a longer one, and never drops a chosen one for being typed again', async () => {
      await open(exome);
      await box('xMD').focus();
      await page.keyboard.type('likely path\n');
      await soon(() => chips(page)).toEqual(['Likely pathogenic']);
      await page.keyboard.type('pathogenic\n');
      await soon(() => chips(page)).toEqual(['Likely pathogenic', 'Pathogenic']);
      await page.keyboard.type('pathogenic\nbenign\n');
      await soon(() => chips(page)).toEqual(['Likely pathogenic', 'Pathogenic', 'Benign']);
    });

    it('gives a sample the phenotype that was half typed, and a new one only where none is like it', async () => {
      for (const name of ['Ataxia', 'Seizures']) await user.phenotypes.create({ name });
      await open(`${samples}?search=S101`);
      await ui.act('S101', 'Edit');
      await box('Phenotypes').waitFor();
      const before = await chips(ui.dialog());
      await box('Phenotypes').pressSequentially('atax\n');
      await soon(() => chips(ui.dialog())).toEqual([...before, 'Ataxia']);
      await paste(box('Phenotypes'), 'ataxia, seizures\nDiabetes, type 2');
      await ui.submit();
      const [{ phenotypes }] = (await user.samples.list({ name: 'S101' })).results;
      expect(phenotypes.sort()).toEqual([...before, 'Ataxia', 'Diabetes, type 2', 'Seizures'].sort());
    });

    it('saves a name that was typed in full and left for the button, and no part of one', async () => {
      await open(`${samples}?search=S100`);
      await ui.act('S100', 'Edit');
      await box('Father').pressSequentially('S20');
      await ui.press('Save');
      await ui.sees('Not among the options: S20.');
      await box('Father').focus();
      await page.keyboard.press('End');
      await page.keyboard.type('1');
      await box('Sex').focus();
      await soon(() => box('Father').inputValue()).toBe('S201');
      await ui.press('Cancel');
    });
  });

  describe('a form', () => {
    const panelNamed = async (name) => (await admin.panels.list({ search: name })).results[0];
    async function editPanel(name) {
      await become('admin');
      await open(`/administration/panels?search=${encodeURIComponent(name)}`);
      await ui.act(name, 'Edit');
    }
    const chooseHotspots = (path) =>
      ui
        .dialog()
        .getByLabel(/hotspots/i)
        .setInputFiles(path);

    it('waits for a file that is still on its way', async () => {
      await editPanel('Synthetic assay 01');
      await throttle(page, { bytesPerSecond: 20_000 });
      await chooseHotspots(scratchFile('hotspots.bed', 'synth1\t2000\t2001\n'.repeat(2000)));
      await ui.submit({ 'Discount, %': '5' });
      expect(await panelNamed('Synthetic assay 01')).toMatchObject({
        discount: 5,
        hotspots_BEDFile: { name: 'hotspots.bed' },
      });
    });

    it('is not sent when it is cancelled while it waits, nor past a refused file', async () => {
      await editPanel('Synthetic assay 02');
      await ui.fill({ 'Discount, %': '7' });
      await chooseHotspots(scratchFile('empty.bed', ''));
      await ui.dialog().locator('.Mui-error').first().waitFor();
      await ui.press('Save');
      await throttle(page, { latencyMs: 800 });
      await chooseHotspots(scratchFile('late.bed', 'synth1\t2000\t2001\n'));
      await ui.press('Save');
      const cancelled = page.waitForEvent('requestfailed');
      await ui.press('Cancel');
      await cancelled;
      expect(await panelNamed('Synthetic assay 02')).toMatchObject({ discount: 0, hotspots_BEDFile: null });
    });

    it("refuses a panel's unknown caller and gene list at their fields, and saves an emptied discount as none", async () => {
      await admin.panels.edit({ id: (await panelNamed('Synthetic assay 03')).id, discount: 10 });
      await editPanel('Synthetic assay 03');
      await box('Callers').pressSequentially('foo\n');
      await ui.sees('Not among the options: foo.');
      await page.keyboard.press('Escape');
      const filter = ui.dialog().locator('[name=report_filter]');
      await filter.pressSequentially('gene in @nolist\n');
      await ui.sees('There is no public gene list "nolist"');
      expect(await filter.getAttribute('aria-invalid')).toBe('true');
      await filter.clear();
      await ui.submit({ 'Discount, %': '' });
      expect(await panelNamed('Synthetic assay 03')).toMatchObject({ discount: 0, callers: [] });
    });

    it('reads a price with its thousands set off', async () => {
      await become('admin');
      await open('/administration/plan-rates');
      await ui.act('Synthetic tariff 01', 'Edit');
      await ui.dialog().locator('[name=price]').fill('1 500');
      await ui.submit();
      const { results } = await admin.tariffs.list();
      expect(results.find(({ name }) => name === 'Synthetic tariff 01').price).toBe(1500);
    });

    it('asks before Back or Escape throws typing away', async () => {
      await open('/projects');
      await ui.link('Phenotypes');
      await ui.press('Add a phenotype');
      await field('Name').pressSequentially('Half typed');
      for (const leave of [() => page.evaluate('history.back()'), () => page.keyboard.press('Escape')]) {
        await leave();
        await ui.sees('Close without saving what you typed?');
        await ui.submit({}, 'Cancel');
        expect(await field('Name').inputValue()).toBe('Half typed');
      }
      await page.evaluate('history.back()');
      await ui.press('Discard it');
      await page.waitForURL('**/projects');
      await ui.dialog().waitFor({ state: 'detached' });
    });
  });

  it('leave no reading when staff return to their account', async () => {
    await become('admin');
    await open('/administration/users?search=demo%40example');
    await page.evaluate(() => {
      const send = window.fetch;
      window.fetch = (url, options) => {
        if (url.endsWith('/login-as/')) window.shownAtLogin = document.querySelector('main').dataset.address;
        return send(url, options);
      };
    });
    await ui.act('demo@example.org', 'Log in as this user');
    await ui.sees('You are logged in as');
    // The list of users is gone before the session changes. It could ask in the user's name, and be refused.
    expect(await page.evaluate('window.shownAtLogin')).toBe('/projects');
    await open(`${samples}/${server.large.trio.mother.id}/quality`);
    const asked = [];
    const note = (request) => asked.push(new URL(request.url()).pathname);
    page.on('request', note);
    await ui.press('Return to my account');
    await page.getByRole('link', { name: 'Administration' }).waitFor();
    await settle(page);
    page.off('request', note);
    expect(asked).toContain('/api/projects/projects/');
    expect(asked.filter((path) => /projects\/projects\/\d|samples\/\d/.test(path))).toEqual([]);
  });

  describe('the filter', () => {
    const shown = async () => ({
      address: new URL(page.url()).searchParams.get('filter') ?? '',
      box: await box('Filter').inputValue(),
      symbols: await field('Symbols').inputValue(),
    });
    const NOTHING = { address: '', box: '', symbols: '' };
    const cursor = () => page.locator('[role=row][aria-selected=true]').getAttribute('data-id');

    it('is one state in the address, the box and the panel, through a chip and Back', async () => {
      await open(exome);
      await field('Symbols').pressSequentially('SYNX412\n');
      const filter = 'gene in (SYNX412)';
      await soon(shown).toEqual({ address: filter, box: filter, symbols: 'SYNX412' });
      await page.goBack();
      await soon(shown).toEqual(NOTHING);
      await box('Filter').pressSequentially('impact = HIGH and hz = hom\n');
      await page.getByRole('button', { name: /hz = hom/ }).press('Delete');
      await soon(shown).toEqual({ address: 'impact = HIGH', box: 'impact = HIGH', symbols: '' });
      await page.goBack();
      await page.goBack();
      await field('Symbols').focus();
      await page.keyboard.press('Tab');
      await soon(shown).toEqual(NOTHING);
    });

    it('is still there, with its order and page, after a look at the coverage', async () => {
      const address = `${exome}?filter=impact+%3E%3D+MODERATE&ordering=-read_depth&page=3`;
      await open(address);
      await ui.tab('Coverage');
      await ui.tab('Variants');
      expect(page.url()).toBe(server.url + address);
      await soon(range).toMatch(/^101–150/);
    });

    it('refuses a percentage where a share is meant', async () => {
      await open(exome);
      await field('AB from').pressSequentially('5\n');
      await ui.sees('5% is 0.05');
      expect(await shown()).toEqual(NOTHING);
    });

    it('tells a colleague that a link rests on a private gene list, with or without their own of that name', async () => {
      const project_id = server.large.project.id;
      await user.geneLists.create({ name: 'cardio', genes: ['SYNX412'], project_id });
      await open(exome);
      await box('Filter').pressSequentially('gene in @cardio \n');
      await page.waitForURL(/lists=/);
      const link = page.url();

      await become('admin');
      await open(link);
      await ui.sees('is not yours and not public');
      await admin.geneLists.create({ name: 'Cardio', genes: ['SYNX7'], project_id });
      await open(link);
      await ui.sees('is not yours and not public');
      expect(await ui.rows().count()).toBe(0);
      await ui.press('Use my list of that name');
      await ui.row('SYNX7').first().waitFor();
    });

    it('steps through every row with j and k, across pages on a slow line, and goes on after u', async () => {
      const { results } = await user.variants.list({ sample_id: server.large.trio.child.id, page_size: 30 });
      await open(`${exome}?page_size=25`);
      await page.locator('[role=row][data-id] [data-field=gene]').first().click();
      await page.keyboard.type('j'.repeat(24));
      await soon(cursor).toBe(results[24].id);
      await throttle(page, { latencyMs: 500 });
      await page.keyboard.type('jjj');
      await soon(cursor).toBe(results[25].id);
      await page.keyboard.press('k');
      await soon(cursor).toBe(results[24].id);
      await throttle(page);
      await page.keyboard.type('kko');
      await ui.sees('ACMG criteria');
      await page.keyboard.press('u');
      await soon(cursor).toBe(results[22].id);
      await page.keyboard.press('j');
      await soon(cursor).toBe(results[23].id);
    });
  });
});
