import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import stringWidth from 'string-width';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { queuedUpload } from '../../src/cli/batch/upload-batch.js';
import { App } from '../../src/tui/App.js';
import { UploadQueue } from '../../src/tui/upload-queue.js';
import { scratch, scratchFile } from '../support/files.js';
import { droppedConnection, tappedTransport } from '../support/network.js';
import { illuminaPair } from '../support/runs.js';
import { analyse, demo, demoProject, demoSample, plantedVcf, testServer, upload } from '../support/server.js';

const [ESC, UP, SAVE] = ['\u001B', '\u001B[A', '\u0013'];
let server, app, sample;
let isOffline = false;
const remembered = {};

beforeAll(async () => {
  server = await testServer();
  const project = await demoProject(server, { name: 'Кардио\u001B[2J' });
  sample = await analyse(server.owner, await demoSample(server, project));
  for (let index = 0; index < 300; index++)
    await server.owner.api.samples.create({ project_id: project.id, name: `z${1000 + index}` });
  await server.owner.api.geneLists.create({
    name: 'Two genes',
    genes: ['SYNTH1', 'SYNTH4'],
    project_id: project.id,
  });
  const transport = tappedTransport((request, send) => (isOffline ? droppedConnection() : send(request)));
  const client = server.client({ token: server.owner.token, transport });
  const host = { client, preferences: {}, remember: (changed) => Object.assign(remembered, changed) };
  app = render(<App host={host} uploads={new UploadQueue(queuedUpload({ client, api: client.api }))} />);
});
afterAll(() => app.unmount());

const frame = () => stripVTControlCharacters(app.lastFrame());

function resize(rows) {
  Object.assign(app.stdout, { rows }).emit('resize');
}

async function step(keys, shown) {
  app.stdin.write(keys);
  await expect.poll(frame, { timeout: 20_000, interval: 20 }).toMatch(shown);
}

describe('the terminal UI', () => {
  it('lists projects, with no control character of a name reaching the terminal', async () => {
    await step('', /› Кардио\uFFFD\[2J +301/);
  });

  it('scrolls past the rows that it has loaded, also under a Russian layout', async () => {
    await step('\r', /› SYNTH-A .* done/);
    await step('П', /301\/301[^]*› z1299/);
    await step('g', /› SYNTH-A/);
  });

  it('shows QC against its limits, coverage as bars, and the log', async () => {
    await step('i', /Quality[^]*✓ █+\|[█░]+ Bases at the panel's depth/);
    await step('', /\n Figure +Value\s+Total reads +[\d,]+\s[^]*Sex by the data +unknown/);
    resize(12);
    await step('G', /Quality.*\d+–\d+\/\d+\n (?!Figure|Total)[^]*Sex by the data +unknown/);
    await step('g', /QC verdict[^]*Figure +Value(?![^]*Sex by the data)/);
    resize(24);
    await step('e', /✓ SYNTH1 +1 +█+░+/);
    await step('o', /Variants: 7/);
    for (const shown of [/Coverage +1\//, /Quality\b(?! ›)/, /› SYNTH-A .* done/]) await step(ESC, shown);
  });

  it('shows the planted variants, filters them with completion, and puts one in the report', async () => {
    const { planted } = (await demo()).samples[0];
    await step('\r', new RegExp(planted.map(({ gene }) => gene).join('.*\\n.*')));
    await step('/clinvar = patho\t\r', /1\/1[^]*Pathogenic/);
    await step(' ', '✓');
    await step('m', 'printed in the report');
    await step(`Сэнгер${SAVE}`, 'Saved');
    await step('N', 'never printed');
    await step(`Ask${SAVE}`, 'Saved');
    const { results } = await server.owner.api.variants.list({
      sample_id: sample.id,
      filter: 'in_report = true',
    });
    expect(results).toMatchObject([{ comment: 'Сэнгер', internal_note: 'Ask' }]);
  });

  it("loses neither a colleague's class and conclusion nor what was typed", async () => {
    const { api } = server.owner;
    const [row] = (await api.variants.list({ sample_id: sample.id, filter: 'in_report = true' })).results;
    const variant = { id: sample.id, variant_id: row.id };
    await step('c', 'Likely benign');
    await api.classification.classify({ ...variant, pathogen_class: 'CLASS3_VUS', conclusion: 'Theirs.' });
    await step('G\r', 'with this variant');
    await step(`Mine.${SAVE}`, /colleague's +Uncertain significance[^]*Keep mine +Pathogenic/);
    await step('j\r', /Theirs\.[^]*Mine\./);
    await step('\r', /with this variant\s+Theirs\.\nMine\./);
    await step(SAVE, /^(?![^]*with this variant)/);
    await step('Segregates\r', 'Saved');
    expect(await api.classification.get(variant)).toMatchObject({
      classified: { pathogen_class: 'CLASS5_PATHOGENIC', conclusion: 'Theirs.\nMine.' },
      history: [{ reason: 'Segregates' }, {}],
    });
  });

  it('shows a mistake in a filter in place of rows, and recalls an earlier filter', async () => {
    await step('/\u0015impcat = HIGH\r', 'Did you mean impact?');
    expect(frame()).not.toContain('SYNTH1');
    await step('/', 'Filter:');
    await step(UP, 'Filter: clinvar = Pathogenic');
    await step('\r', '1/1');
    await step(ESC, '1/7');
  });

  it('narrows by a gene list and a preset, sorts, and keeps the chosen columns', async () => {
    await step('n', 'Two genes');
    await step('j\r', /@Two genes\] +1\/4/);
    await step('P', 'Filter preset');
    await step('/loss of\r', /1\/2/);
    await step('v/allele_depth ', '[x] Alt reads');
    await step('\r', 'c.151G>T');
    await expect.poll(() => remembered.variantColumns?.germ.at(-1)).toBe('allele_depth');
    await step('s/cdna\r', /↑cDNA[^]*c\.151G>T[^]*c\.243dup/);
    await step('s\r', /↓cDNA[^]*c\.243dup[^]*c\.151G>T/);
  });

  it('draws an insertion in the pileup, and pans', async () => {
    await step('p', /alt +→ +\.+\+\./);
    const columnOfVariant = () =>
      frame()
        .split('\n')
        .find((line) => line.includes('▼'))
        .indexOf('▼');
    const before = columnOfVariant();
    app.stdin.write('l');
    await expect.poll(columnOfVariant).toBe(before - 10);
    await step(ESC, '↓cDNA');
  });

  it('keeps its rows while the connection is lost', async () => {
    isOffline = true;
    await step('r', /c\.243dup[^]*Cannot reach/);
    isOffline = false;
    await step('r', /^(?![^]*Cannot reach)[^]*c\.243dup/);
  });

  it('uploads a folder through its queue, to the sample that waits for it', async () => {
    const folder = scratch();
    illuminaPair('Новый', 1, folder);
    await step(ESC, /1\/4/);
    await step(ESC, /› SYNTH-A .* done/);
    const [{ project_id }] = (await server.owner.api.samples.list({ name: 'SYNTH-A' })).results;
    await server.owner.api.samples.create({ project_id, name: 'НОВЫЙ', full_name: 'Петрова' });
    await step(`u${folder}\r`, 'Новый: the sample is ready');
    expect(frame()).toContain('join the waiting sample НОВЫЙ (Петрова)');
    await step(ESC, '1/302');
  });

  it('lists its keys in either language, in line', async () => {
    await step('L?', /PgDn f +следующая страница/);
    expect(
      Math.max(
        ...frame()
          .split('\n')
          .map((line) => stringWidth(line)),
      ),
    ).toBeLessThanOrEqual(100);
    expect(remembered.language).toBe('ru');
  });

  it('marks a call that failed a quality filter', async () => {
    const { api } = server.owner;
    const calls = scratchFile(
      'calls.vcf',
      readFileSync(await plantedVcf(), 'utf8').replace('PASS', 'LowQual'),
    );
    const imported = { file_id: await upload(server.owner, calls, 'import') };
    const project = await demoProject(server, { name: 'Imported' });
    await analyse(
      server.owner,
      await api.samples.create({ project_id: project.id, name: 'Doubtful', imported }),
    );
    app.unmount();
    const host = { client: server.owner, preferences: {}, remember() {} };
    app = render(<App host={host} uploads={new UploadQueue(queuedUpload({ client: server.owner, api }))} />);
    await step('', '› Imported');
    await step('\r', '› Doubtful');
    await step('\r', /› +!SYNTH1[^!]*$/);
  });
});
