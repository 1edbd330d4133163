import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { waitForTask } from '../../src/core/sdk/polling.js';
import { App } from '../../src/tui/App.js';
import { UploadQueue } from '../../src/tui/upload-queue.js';
import { GFF } from '../support/annotation.js';
import {
  accessFaults,
  follow,
  hasBrowser,
  launchBrowser,
  logIn,
  openPage,
  settle,
} from '../support/browser.js';
import { keyOf, registerClinic, sampleWith } from '../support/clinic.js';
import { scratchFile } from '../support/files.js';
import { PASSWORD, testServer } from '../support/server.js';
import { CLASSES, include, signWithReasons } from '../support/signing.js';

let server, user, sample;
beforeAll(async () => {
  server = await testServer();
  user = await server.user();
  await registerClinic(server);
  sample = await sampleWith(user, await user.api.projects.create({ name: 'Cases' }), 'S1', {
    '1:20:T': 'het',
  });
  await include(user, sample.id, keyOf('1:20:T'), CLASSES.vus);
  await signWithReasons(user, sample.id, 'vus');
  const reference = { genes: scratchFile('newer.gff', GFF.replaceAll('NM_1.2', 'NM_1.3')) };
  const { task } = await server.owner.api.annotation.reannotateSample({ id: sample.id, reference });
  await waitForTask(server.owner, task);
});

describe('that a newer result waits', () => {
  it('is said in the terminal', async () => {
    const host = { client: user, preferences: {}, remember: () => undefined };
    const app = render(<App host={host} uploads={new UploadQueue(() => Promise.resolve())} />);
    onTestFinished(() => app.unmount());
    const frame = () => stripVTControlCharacters(app.lastFrame());
    await expect.poll(frame, { timeout: 20_000 }).toContain('Cases');
    app.stdin.write('\r');
    await expect.poll(frame, { timeout: 20_000 }).toMatch(/S1.* \* [^]*\* A newer result waits/);
  });

  it.runIf(hasBrowser)('is said in the dashboard, with its alert', async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, faults } = await openPage(browser, server.url);
    await logIn(page, user.email, PASSWORD, 'ru');
    const samples = `/projects/${sample.project_id}/samples`;
    for (const [path, shown] of [
      [samples, page.getByRole('img', { name: 'Ждёт новый результат' })],
      [`${samples}/${sample.id}/variants`, page.getByText('Рядом с подписанным результатом')],
      ['/alerts', page.getByText(/NM_1\.2.*→.*NM_1\.3/)],
    ]) {
      await follow(page, path);
      await shown.waitFor();
      await settle(page);
      expect(await accessFaults(page)).toEqual([]);
    }
    expect(faults).toEqual([]);
  });
});
