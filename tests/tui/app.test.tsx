import { render } from 'ink-testing-library';
import { stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { App } from '../../src/tui/App.js';
import { analyse, demo, demoProject, demoSample, testServer } from '../support/server.js';

let server, app, sample;
beforeAll(async () => {
  server = await testServer();
  const project = await demoProject(server, { name: 'Кардио\u001B[2J' });
  sample = await analyse(server.owner, await demoSample(server, project));
  for (let index = 0; index < 300; index++)
    await server.owner.api.samples.create({ project_id: project.id, name: `z${1000 + index}` });
  app = render(<App client={server.owner} />);
});
afterAll(() => app.unmount());

const screen = () => expect.poll(() => stripVTControlCharacters(app.lastFrame()), { timeout: 20_000 });

async function press(keys) {
  // Ink listens for keys only after the frame that it has just drawn.
  await new Promise((resolve) => setTimeout(resolve, 50));
  app.stdin.write(keys);
}

describe('the terminal UI', () => {
  it('lists projects, with no control character of a name reaching the terminal', async () => {
    await screen().toMatch(/› Кардио\uFFFD\[2J +301/);
  });

  it('scrolls past the rows that it has loaded, also under a Russian layout', async () => {
    await press('\r');
    await screen().toMatch(/› SYNTH-A +done/);
    await press('П');
    await screen().toMatch(/301\/301[^]*› z1299/);
    await press('g');
    await screen().toMatch(/› SYNTH-A/);
  });

  it('shows the planted variants, filters them, and puts one in the report', async () => {
    const { planted } = (await demo()).samples[0];
    await press('\r');
    await screen().toMatch(new RegExp(planted.map(({ gene }) => gene).join('.*\\n.*')));
    await press('/');
    await screen().toContain('Filter:');
    await press('clinvar = pathogenic\r');
    await screen().toMatch(/1\/1[^]*Pathogenic/);
    await press(' ');
    await screen().toContain('✓');
    expect(
      (await server.owner.api.variants.list({ sample_id: sample.id, filter: 'in_report = true' })).count,
    ).toBe(1);
  });

  it('lists its keys, in either language', async () => {
    await press('L');
    await press('?');
    await screen().toMatch(/PgDn f +следующая страница/);
  });
});
