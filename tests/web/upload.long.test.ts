import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasBrowser, launchBrowser, logIn, openPage } from '../support/browser.js';
import { actionsOn } from '../support/dashboard.js';
import { scratch } from '../support/files.js';
import { PASSWORD, registerDemo, testServer } from '../support/server.js';

const PART_BYTES = 64 * 1024;
const PARTS = 9;
const sequencer = scratch();

function fastq(folder, name, bytes = 100) {
  const path = join(folder, name);
  writeFileSync(path, gzipSync(`@${randomBytes(bytes).toString('base64')}\nACGT\n+\nIIII\n`));
  return path;
}

describe.runIf(hasBrowser)('the upload manager', () => {
  let browser, server;
  beforeAll(async () => {
    [browser, server] = await Promise.all([
      launchBrowser(),
      testServer({ env: { VARYA_PART_BYTES: String(PART_BYTES), VARYA_ALLOWED_FOLDERS: sequencer } }),
    ]);
  });
  afterAll(() => browser.close());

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
    page.on('request', (request) => request.method() === 'PUT' && parts.push(request.url()));
    await ui.press('Upload files');
    await page.clock.install();
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Network.enable');
    const line = { offline: false, latency: 0, uploadThroughput: PART_BYTES, downloadThroughput: -1 };
    await devTools.send('Network.emulateNetworkConditions', line);
    await choose(fastq(scratch(), 'slow_R1.fastq.gz', 2.9 * PART_BYTES));

    // Three parts share the line for 3 s, which the page is made to take for 100 s.
    const card = page.getByRole('region', { name: 'Uploads' });
    const shown = [0];
    while (!(await card.innerText()).includes('All uploaded') && parts.length <= 3) {
      const percent = Number(await card.getByRole('progressbar').getAttribute('aria-valuenow'));
      if (percent !== shown.at(-1)) {
        await page.clock.fastForward(1000 * Math.min(Math.abs(percent - shown.at(-1)), 20));
        shown.push(percent);
      }
    }
    expect(parts).toHaveLength(3);
    expect(shown).toEqual(shown.toSorted((a, b) => a - b));
    // Before any part could be whole.
    expect(shown.some((percent) => percent > 0 && percent < 30)).toBe(true);
  });

  it("groups a run's folder into lanes, takes a correction, and refuses a partly filled sample", async () => {
    const { user, page, choose, ui } = await visit();
    const panel = await registerDemo(server);
    await user.api.projects.create({ name: 'Run 2', panel: panel.id, reference: { reference: 'synthetic' } });
    const folder = scratch();
    for (const stem of ['A_S1_L001', 'A_S1_L002', 'B_S2_L001'])
      for (const track of ['R1', 'R2']) fastq(folder, `${stem}_${track}_001.fastq.gz`);
    writeFileSync(join(folder, 'RunInfo.xml'), '<RunInfo/>');

    await ui.press('Upload files');
    await choose(join(folder, 'RunInfo.xml'));
    await page.getByRole('alert').getByText('RunInfo.xml').waitFor();
    await page.locator('input[webkitdirectory]').setInputFiles(folder);
    await ui.press('Next');
    await ui.fill({ Project: 'Run 2' }, page.getByRole('region', { name: 'Uploads' }));
    await page.getByLabel('A R2').last().selectOption('');
    await ui.press('Only create');
    await ui.sees('A is partly filled');
    const mate = await page.getByLabel('A R2').last().getByText('A_S1_L002_R2').getAttribute('value');
    await page.getByLabel('A R2').last().selectOption(mate);
    await page.getByRole('textbox', { name: 'Sample' }).last().fill('Renamed');
    await ui.press('Only create');
    await ui.row('Renamed').waitFor();
    const { results } = await user.api.samples.list({ ordering: 'name' });
    expect(results.map(({ name, file_ids }) => [name, file_ids.length])).toEqual([
      ['A', 4],
      ['Renamed', 2],
    ]);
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
