import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { follow, hasBrowser, launchBrowser, logIn, openPage } from '../support/browser.js';
import { actionsOn } from '../support/dashboard.js';
import { scratch, scratchFile } from '../support/files.js';
import { PASSWORD, registerDemo, testServer, upload } from '../support/server.js';

const PART_BYTES = 64 * 1024;
const PARTS = 9;
const sequencer = scratch();

function fastq(folder, name, bytes = 100) {
  const path = join(folder, name);
  writeFileSync(path, gzipSync(`@${randomBytes(bytes).toString('base64')}\nACGT\n+\nIIII\n`));
  return path;
}

async function pickByKeys(box, text) {
  await box.pressSequentially(text);
  await box.page().getByRole('option', { name: text }).click();
}

/** `promise` gives the route of the next such request, which waits until the test lets it go. */
async function holdNext(page, url) {
  let onRoute;
  const promise = new Promise((resolve) => (onRoute = resolve));
  await page.route(url, (route) => onRoute(route), { times: 1 });
  return { promise };
}

/** The server gets the next such request, and the page never hears of it. */
async function loseNextReply(page, url) {
  const { promise } = await holdNext(page, url);
  return {
    promise: promise.then(async (route) => {
      await route.fetch();
      await route.abort('connectionreset');
    }),
  };
}

/** Hurries the page's clock over the wait before a retry. */
async function skipWaits(page, expected) {
  await page.waitForTimeout(100);
  await page.clock.fastForward(5000);
  await expected.waitFor();
}

describe.runIf(hasBrowser)('the upload manager', () => {
  let browser, server, panel;
  beforeAll(async () => {
    [browser, server] = await Promise.all([
      launchBrowser(),
      testServer({ env: { VARYA_PART_BYTES: String(PART_BYTES), VARYA_ALLOWED_FOLDERS: sequencer } }),
    ]);
    panel = await registerDemo(server);
  });
  afterAll(() => browser.close());

  const newProject = ({ api }, name) =>
    api.projects.create({ name, panel: panel.id, reference: { reference: 'synthetic' } });

  async function visit(role = 'user') {
    const user = await server.user(role);
    const { page } = await openPage(browser, server.url);
    await logIn(page, user.email, PASSWORD);
    const choose = (paths) => page.locator('input[type=file][accept=".gz"]').setInputFiles(paths);
    return { user, page, choose, ui: actionsOn(page) };
  }

  it('survives a dropped connection, navigation and a reload, and sends no part twice', async () => {
    const { user, page, choose, ui } = await visit();
    const path = fastq(scratch(), 'big_R1.fastq.gz', (PARTS - 0.5) * PART_BYTES);
    const isPart = (request) => request.method() === 'PUT';
    const arrived = [];
    let [tries, isHeld] = [0, true];
    page.on(
      'response',
      (response) => isPart(response.request()) && response.ok() && arrived.push(response.url()),
    );
    // Three parts pass, three are cut off, two of those pass when tried again, and the rest hang.
    await page.route('**/api/**', (route) => {
      if (!isPart(route.request()) || !isHeld) return route.fallback();
      if (++tries > 8) return undefined;
      return tries > 3 && tries <= 6 ? route.abort('connectionreset') : route.fallback();
    });
    await ui.press('Upload files');
    await choose(path);
    await ui.press('Minimise');
    await ui.link('Billing');
    await expect.poll(() => [arrived.length, tries], { timeout: 40_000 }).toEqual([5, 11]);

    page.on('dialog', (question) => question.accept());
    await page.reload();
    isHeld = false;
    await ui.sees('needs attention');
    await ui.press('Enlarge');
    await ui.sees('Choose the file again');
    await choose(path);
    await ui.sees('All uploaded');

    expect(arrived).toHaveLength(PARTS);
    const { results } = await user.api.files.list({});
    expect(results).toMatchObject([{ status: 'uploaded' }]);
    expect(
      (await buffer(await server.services.storage.read(results[0].object_key))).equals(readFileSync(path)),
    ).toBe(true);
  });

  it('ends on a slow line, with progress all the way', async () => {
    const { page, choose, ui } = await visit();
    const parts = [];
    let replies = 0;
    page.on('response', (response) => response.request().method() === 'PUT' && replies++);
    page.on('request', (request) => request.method() === 'PUT' && parts.push(request.url()));
    await ui.press('Upload files');
    await page.clock.install();
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Network.enable');
    const line = { offline: false, latency: 0, uploadThroughput: PART_BYTES, downloadThroughput: -1 };
    await devTools.send('Network.emulateNetworkConditions', line);
    await choose(fastq(scratch(), 'slow_R1.fastq.gz', 2.9 * PART_BYTES));

    // Three parts share the line for 3 s, which the page is made to take for over a minute.
    const card = page.getByRole('region', { name: 'Uploads' });
    const shown = [0];
    let movedBeforeAnyReply = false;
    while (!(await card.innerText()).includes('All uploaded') && parts.length <= 3) {
      const percent = Number(await card.getByRole('progressbar').getAttribute('aria-valuenow'));
      movedBeforeAnyReply ||= percent > 0 && replies === 0;
      if (percent !== shown.at(-1)) {
        await page.clock.fastForward(1000 * Math.min(Math.abs(percent - shown.at(-1)), 12));
        shown.push(percent);
      }
    }
    expect(parts).toHaveLength(3);
    expect(shown).toEqual(shown.toSorted((a, b) => a - b));
    expect(movedBeforeAnyReply).toBe(true);
  });

  it("groups a run's folder, keeps corrections, and gives the reads to those who wait for them", async () => {
    const { user, page, choose, ui } = await visit();
    const project = await newProject(user, 'Run 2');
    const create = (fields) => user.api.samples.create({ project_id: project.id, ...fields });
    await create({ name: 'A', full_name: 'Petrova Olga' });
    await create({ name: 'B', file_ids: [await upload(user, fastq(scratch(), 'old_R1.fq.gz'))] });
    const folder = scratch();
    writeFileSync(join(folder, 'RunInfo.xml'), '<RunInfo/>');
    const chooseFolder = () => page.locator('input[webkitdirectory]').setInputFiles(folder);

    await ui.press('Upload files');
    await chooseFolder();
    await ui.sees(`The folder ${basename(folder)} has no FASTQ files.`);
    await choose(join(folder, 'RunInfo.xml'));
    await page.getByRole('alert').getByText('RunInfo.xml').waitFor();
    for (const stem of ['a_S1_L001', 'a_S1_L002', 'B_S2_L001'])
      for (const track of ['R1', 'R2']) fastq(folder, `${stem}_${track}_001.fastq.gz`);
    await chooseFolder();
    await ui.press('Next');
    const card = page.getByRole('region', { name: 'Uploads' });
    await pickByKeys(card.getByRole('combobox', { name: 'Project' }), 'Run 2');
    await ui.sees('The files join the waiting sample A (Petrova Olga).');
    await ui.sees('New samples: 0. Waiting samples that get their files: 1. Names to correct: 1.');
    await ui.sees('already has a sample named "B"');
    const mate = page.getByLabel('a R2').last();
    const mateId = await mate.inputValue();
    await mate.selectOption('');
    await ui.press('Only create');
    await ui.sees('a is partly filled');
    await mate.focus();
    await mate.selectOption(mateId);
    await ui.press('Create and analyse');
    await ui.sees('Correct the names that are marked: B.');
    const names = page.getByRole('textbox', { name: 'Sample' });
    await names.last().press('End');
    await names.last().pressSequentially('-new');
    await pickByKeys(card.getByRole('combobox', { name: 'Method' }), 'Ampl');
    await card.locator('.MuiFormHelperText-root', { hasText: 'primers' }).waitFor();

    // A file that is deleted elsewhere can be added again, and the corrections outlast both.
    await ui.press('Back');
    const late = fastq(scratch(), 'C_R1.fq.gz');
    await choose(late);
    const lateFiles = async () =>
      (await user.api.files.list({ search: 'C_R1', status: ['uploaded'] })).results;
    await card.getByRole('listitem').last().getByText('C_R1').waitFor();
    await ui.sees('All uploaded');
    await user.api.files.remove({ id: (await lateFiles())[0].id });
    await choose(late);
    await expect.poll(lateFiles, { timeout: 20_000 }).toHaveLength(1);
    await ui.sees('All uploaded');
    await ui.press('Next');
    await ui.press('Create and analyse');
    await ui.sees('The samples cannot be analysed. An amplicon panel needs');
    expect(await page.getByRole('dialog').count()).toBe(0);

    await page.clock.install();
    const lost = await loseNextReply(page, '**/api/samples/samples/');
    await ui.sees('The files join');
    await ui.press('Only create');
    await lost.promise;
    await skipWaits(page, ui.row('B-new'));
    const { results } = await user.api.samples.list({ ordering: 'name' });
    expect(results.map((each) => [each.name, each.full_name, each.type_hs, each.file_ids.length])).toEqual([
      ['A', 'Petrova Olga', 'ampl', 4],
      ['B', null, 'zond', 1],
      ['B-new', null, 'ampl', 2],
      ['C', null, 'ampl', 1],
    ]);
  });

  it("adds a sample only if it is not cancelled, names a VCF's column, and replaces the file", async () => {
    const { user, page, ui } = await visit();
    const project = await newProject(user, 'Calls');
    await user.api.samples.create({ project_id: project.id, name: 'Taken' });
    const samples = async () => (await user.api.samples.list({ ordering: 'id' })).results.slice(1);
    const vcf = (name, columns) =>
      scratchFile(
        name,
        `##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t${columns}\n`,
      );
    const two = { 'Or a VCF, BAM or CRAM': { file: vcf('two.vcf', 'anna\tboris') } };
    const field = (name) => ui.dialog().getByLabel(name, { exact: true }).and(page.locator('input'));
    const atField = (text) => ui.dialog().locator('.MuiFormHelperText-root', { hasText: text }).waitFor();
    const column = "Sample's name in the VCF";
    await follow(page, `/projects/${project.id}/samples`);

    await ui.press('Add a sample');
    await field('Name').pressSequentially('taken');
    await ui.fill(two);
    await pickByKeys(field('Method'), 'Ampl');
    await ui.press('Save');
    await atField('already has a sample named "Taken"');
    await atField('primers');
    expect((await user.api.files.list()).count).toBe(0);
    await field('Name').pressSequentially('2');
    await ui.fill({ 'Analyse it now': false });
    const part = await holdNext(page, (url) => url.pathname.includes('/parts/'));
    await ui.press('Save');
    await ui.dialog().getByRole('progressbar', { name: 'two.vcf' }).waitFor();
    await part.promise;
    const cut = page.waitForEvent('requestfailed', (request) => request.method() === 'PUT');
    await ui.press('Cancel');
    await cut;

    await ui.press('Add a sample');
    await field('Name').pressSequentially('Late');
    const creation = await holdNext(page, '**/api/samples/samples/');
    await ui.press('Save');
    const held = await creation.promise;
    await ui.press('Cancel');
    const removal = page.waitForResponse((response) => response.request().method() === 'DELETE');
    await held.continue();
    await removal;
    expect(await samples()).toEqual([]);

    await ui.press('Add a sample');
    await field('Name').pressSequentially('Pair');
    await ui.fill({ ...two, 'Analyse it now': false });
    await ui.press('Save');
    await atField('holds several samples (anna, boris)');
    await field(column).pressSequentially('anna');
    await ui.submit();
    const [{ imported }] = await samples();
    expect(imported.column).toBe('anna');

    await ui.act('Pair', 'Edit');
    await ui.fill({ 'Replace with a VCF, BAM or CRAM': { file: vcf('other.vcf', 'vera\tgleb') } });
    await ui.press('Save');
    await atField('Its samples: vera, gleb');
    await field(column).selectText();
    await field(column).pressSequentially('gleb');
    await ui.submit();
    const [other] = (await user.api.files.list({ search: 'other' })).results;
    expect(await samples()).toMatchObject([{ imported: { file_id: other.id, column: 'gleb' } }]);
  });

  it('previews thousands of patients, with old values, and leaves out all the bad rows at once', async () => {
    const { user, page, ui } = await visit();
    const project = await newProject(user, 'Referrals');
    await user.api.samples.create({ project_id: project.id, name: 'P1', full_name: 'Petrova Olga' });
    // All but the first and the last ten are bad, so that the import itself is short.
    const rows = Array.from({ length: 2010 }, (_, at) => `P${at + 2},Somebody,${at < 2000 ? 'cat' : 'f'}`);
    const file = scratchFile('patients.csv', ['Sample,Patient,Sex', 'p1,Ivanova Anna,f', ...rows].join('\n'));
    await follow(page, `/projects/${project.id}/samples`);
    await ui.press('Import');
    await ui.pick('Import patient data');
    await ui.submit({ 'Choose a file': { file } }, 'Preview');
    await ui.sees('Line 3, column Sex: "cat" is not a sex');
    await ui.press('Leave out the bad rows (2000)');
    await ui.sees('Ready: 11. Need attention: 0. Left out: 2000.');
    await ui.press('Last page', ui.dialog());
    await ui.sees('Full name: Petrova Olga → Ivanova Anna');
    await ui.submit({}, 'Import');
    expect((await user.api.samples.list()).count).toBe(11);
  });

  it('takes files from an external storage', async () => {
    const { user, ui, page } = await visit('admin');
    mkdirSync(join(sequencer, 'run3'));
    for (const track of ['R1', 'R2']) fastq(join(sequencer, 'run3'), `C_${track}.fq.gz`);
    await ui.link('Files');
    await ui.tab('External storages');
    await ui.press('Add a storage');
    await ui.submit({ Name: 'Sequencer', Type: 'Folder on the server', Folder: sequencer });
    await ui.tab('Files');
    await ui.press('Upload files');
    await ui.press('From a storage');
    await ui.press('run3');
    await page.getByText('C_R1.fq.gz').waitFor();
    await ui.press('Select all');
    await ui.submit({}, 'Add (2)');
    await ui.sees('All uploaded');
    expect((await user.api.files.list({ status: ['uploaded'] })).count).toBe(2);
  });
});
